import gzip
import json

import pytest

from poolhouse_core.formats.files import InputFile, find_files
from poolhouse_core.formats.options import ReadOptions
from poolhouse_core.formats.problems import InputError
from poolhouse_core.formats.qrels import read_qrels
from poolhouse_core.formats.runs import read_runs
from poolhouse_core.formats.teams import read_teams

# The form, the topics, the first judgment, and how often each grade is given.
QRELS = {
    "beir-dbpedia/qrels/test.tsv": (
        "beir",
        40,
        "INEX_LD-2010019 <dbpedia:Ancient_Roman_architecture> 0",
        {0: 2829, 1: 614, 2: 266},
    ),
    "cacm/qrels.text": ("cacm", 52, "01 1410 1", {1: 796}),
    "cranfield/original/cranqrel": (
        "cranfield",
        225,
        "1 184 3",
        {0: 225, 1: 363, 2: 734, 3: 387, 4: 128},
    ),
    "formats/qrels/prels.web.1-50.txt": (
        "prels",
        50,
        "1 clueweb09-en0003-55-31884 0",
        {0: 9116, 1: 2514, 2: 1488},
    ),
}
TREC_QRELS = {
    "covid-round1/qrels.txt": 8691,
    "cranfield/trec-xml/cranqrel.trec.txt": 1837,
    "dl19-passage/qrels.txt": 9260,
    "dl19-passage/assessors/*": 9004,
    "dl19-passage/assessors-all-eight/*": 8 * 188,
    "formats/qrels/qrels.backgroundlinking18.txt": 8508,
    "formats/qrels/qrels.covid-round5.txt": 23151,
    "formats/qrels/qrels.microblog2011.txt": 60129,
    "formats/qrels/qrels.miracl-v1.0-zh-dev.tsv": 3928,
    "formats/qrels/qrels.msmarco-passage.dev-subset.txt": 7437,
    "formats/qrels/qrels.web.201-250.txt": 14474,
    "llm-labels/*": 4 * 4423,
    "robust03/qrels.txt": 128796,
    "trec_eval-10/qrels.*": 5890 + 3 * 3681,
    "vaswani/qrels": 2083,
}


def words(path):
    data = path.read_bytes()
    text = (gzip.decompress(data) if path.suffix == ".gz" else data).decode()
    return [line.split() for line in text.splitlines() if line.strip() and line[0] != "#"]


@pytest.mark.parametrize("name", QRELS)
def test_qrels_in_other_forms_are_recognised(shared_data, name):
    qrels = read_qrels(InputFile.at(shared_data / name))
    first = "{} {} {}".format(*qrels.frame.row(0))
    grades = dict(qrels.frame["grade"].value_counts().rows())
    assert (qrels.format, qrels.frame["topic"].n_unique(), first, grades) == QRELS[name]


@pytest.mark.parametrize("pattern", TREC_QRELS)
def test_trec_qrels_equal_their_lines(shared_data, pattern):
    count = 0
    for path in shared_data.glob(pattern):
        qrels = read_qrels(InputFile.at(path))
        expected = [(topic, document, int(grade)) for topic, _, document, grade in words(path)]
        assert (qrels.format, qrels.frame.drop("line").rows()) == (
            "trec",
            list(dict.fromkeys(expected)),
        )
        count += qrels.frame.height
    assert count == TREC_QRELS[pattern]


def test_subtopic_qrels_are_refused_with_the_option_that_reads_them(shared_data):
    path = shared_data / "formats/qrels/qrels.web.201-250.ndeval.txt"
    with pytest.raises(InputError, match="--form subtopics"):
        read_qrels(InputFile.at(path))
    best = {}
    for topic, _, document, grade in words(path):
        best[topic, document] = max(int(grade), best.get((topic, document), -9))
    frame = read_qrels(InputFile.at(path), ReadOptions(form="subtopics")).frame
    assert frame.height == 14474
    assert {(topic, document): grade for topic, document, grade, _ in frame.rows()} == best


@pytest.mark.parametrize(
    ("campaign", "runs", "lines"),
    [
        ("covid-round1", 143, 3_509_493),
        ("dl19-passage", 37, 1_419_989),
        ("robust03", 17, 1_510_973),
    ],
)
def test_every_submitted_run_is_read_and_has_a_team(shared_data, campaign, runs, lines):
    folder = shared_data / campaign
    heights = {
        f"runs/{file.basename}": read_runs(file)[0].frame.height
        for file in find_files([folder / "runs"])
    }
    assert (len(heights), sum(heights.values())) == (runs, lines)
    assert {row.file for row in read_teams(InputFile.at(folder / "runs.csv"))} == heights.keys()


@pytest.mark.parametrize(
    "name",
    [
        "trec_eval-10/results.test",
        "trec_eval-10/results.trunc",
        "trec_eval-10/results.comment.test",
        "robust03/runs/input.humR03dc.gz",
    ],
)
def test_runs_equal_their_lines(shared_data, name):
    expected = [(line[0], line[2], float(line[4])) for line in words(shared_data / name)]
    assert read_runs(InputFile.at(shared_data / name))[0].frame.rows() == expected


def test_of_the_scoring_cases_only_the_malformed_are_refused(shared_data):
    refused = []
    for case in map(json.loads, (shared_data / "scoring-cases.jsonl").read_text().splitlines()):
        try:
            read_qrels(InputFile.of("qrels", case["qrels"].encode()))
            read_runs(InputFile.of("run", case["run"].encode()))
        except InputError:
            refused.append(case["name"])
    assert refused == ["nan_mid", "score_text", "dup_run", "docid_space", "frac_grade"]
