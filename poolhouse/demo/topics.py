"""The demo's topics, grades, guidelines and model labels."""

from pathlib import Path

from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.records import TopicRecord

GUIDELINES = """\
Each topic is a task that a Python programmer has. Each document is a docstring from the \
standard library.

Ask whether the docstring would help with the task. Sharing words with the topic is not enough, \
and one can answer it without sharing any. Judge each document on its own, even when another \
said the same. If you waver between two grades, give the lower."""
# The grade, its name and its definition.
GRADES = (
    (0, "Not relevant", "No help with the task, whatever words it shares with the topic."),
    (
        1,
        "Useful",
        "Does part of the task, or is something the programmer would need along the way.",
    ),
    (2, "Answers it", "Describes a function, class or module that does the task."),
)
TOPICS = (
    TopicRecord(
        "1",
        "run an external command and capture its output",
        "How do I start another program, wait for it to finish and read what it printed?",
        "A way to run a program and get its output answers it. Ways to start a program, wait for "
        "it or handle its failure are useful. Parsing a script's own command line, and commands "
        "of network protocols, are not relevant.",
    ),
    TopicRecord(
        "2",
        "temporary files and directories",
        "How do I safely create a scratch file or directory that is removed afterwards?",
        "Anything that safely creates a temporary file or directory answers it. Finding where they "
        "go, removing a directory tree, and warnings about unsafe ways are useful. Other work "
        "with files and directories is not relevant.",
    ),
    TopicRecord(
        "3",
        "secure random tokens",
        "How do I generate an unguessable random string for a password reset link or an API key?",
        "A source of random bytes or text that is fit for security answers it. Other secure random "
        "choices, and comparing secrets safely, are useful. Pseudo-random numbers for simulation, "
        "and the tokens of a parser, are not relevant.",
    ),
    TopicRecord(
        "4",
        "compare two text files line by line",
        "How do I show the differences between two versions of a text as added and removed lines?",
        "Anything that reports the differences between two sequences of lines answers it. Its "
        "building blocks, measures of similarity and checks of whether two files are equal are "
        "useful. Comparing numbers, and merely reading lines, are not relevant.",
    ),
    TopicRecord(
        "5",
        "parse a URL and its query string",
        "How do I split a web address into host, path and query parameters?",
        "Anything that splits a URL into its parts, or a query string into names and values, "
        "answers it. Decoding escapes and putting a URL together again are useful. Fetching a URL "
        "and parsing other kinds of text are not relevant.",
    ),
    TopicRecord(
        "6",
        "create a compressed archive of a directory",
        "How do I pack a folder and the files in it into one zip or tar archive?",
        "Anything that creates a zip or tar archive, or adds files to one, answers it. Compressing "
        "a single file or stream, and choosing an archive format, are useful. Reading, unpacking "
        "or importing from an archive is not relevant.",
    ),
    TopicRecord(
        "7",
        "measure how long code takes",
        "How do I time the execution of a small piece of code accurately, to compare two versions?",
        "Tools for timing code, and clocks meant for measuring intervals, answer it. Other clocks "
        "and advice on reading timings are useful. Timeouts, scheduling and formatting dates are "
        "not relevant.",
    ),
    TopicRecord(
        "8",
        "find files matching a pattern in a directory tree",
        "How do I list every file whose name matches a wildcard, searching subdirectories too?",
        "Anything that finds paths by a wildcard, or walks a whole directory tree, answers it. "
        "Listing one directory and matching one name against a pattern are useful. Regular "
        "expressions in general and finding modules to import are not relevant.",
    ),
    TopicRecord(
        "9",
        "wrap long text to a fixed width",
        "How do I break a paragraph into lines that fit the width of the terminal?",
        "Anything that wraps or fills a paragraph answers it. Shortening, indenting or padding "
        "text, and finding the terminal's width, are useful. Wrapping a function, a socket or a "
        "stream is not relevant.",
    ),
    TopicRecord(
        "10",
        "pass work between threads",
        "How do I hand tasks to worker threads through a queue and wait until all are done?",
        "Thread-safe queues, thread pools and ways to wait for their tasks answer it. Starting or "
        "joining a thread, locks and events are useful. Queues for coroutines, heaps and the "
        "threads of an email conversation are not relevant.",
    ),
)


def model_labels() -> InputFile:
    """Model-labelled grades for the first six topics. The other four are the visitor's to judge.

    A language model read every document in the runs' depth-10 pool on Python 3.11. Another
    version's docstrings differ a little, so its pool may hold a few that have no label.
    """
    path = Path(__file__).with_name("model-labelled.qrels")
    return InputFile.at(path, path.name)
