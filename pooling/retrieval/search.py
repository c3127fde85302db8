"""An index on disk: searching it, Boolean runs, and the terms of one document."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
from itertools import pairwise, product
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import tantivy
from tantivy import Occur, Query

from campaigns.language.analyzer import Analyzer, words_of
from campaigns.language.boolean_syntax import (
    MAX_QUERY_LENGTH,
    Clause,
    Near,
    Node,
    Phrase,
    parse_boolean,
)
from poolhouse_core.ranking import rank
from poolhouse_core.refusal import Refusal
from pooling.retrieval.corpus import THREADS, NumberedWords, number_words
from pooling.retrieval.ranked import RUN, inverse_document_frequency, term_frequency
from pooling.retrieval.settings import Boolean, TfIdf

# Written last, so a folder without it is an index that was never finished.
ANALYZER = "analyzer.json"
_WRITER_BYTES = 128_000_000
# `terms` has what a baseline indexes. `words` has every word as stem|word, so that one set of
# positions serves stemmed, exact and truncated words, even within one phrase. The word's first
# letter goes in front, so that a truncated word need not be looked up in the whole dictionary.
_fields = tantivy.SchemaBuilder()
_fields.add_text_field("terms", tokenizer_name="whitespace")
_fields.add_text_field("words", tokenizer_name="whitespace")
_fields.add_text_field("id", stored=True, tokenizer_name="raw", index_option="basic")
SCHEMA = _fields.build()


def write_index(frames: Iterable[pl.DataFrame], folder: Path, analyzer: Analyzer) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / ANALYZER).unlink(missing_ok=True)
    writer = tantivy.Index(SCHEMA, str(folder), reuse=True).writer(_WRITER_BYTES, THREADS)
    try:
        writer.delete_all_documents()
        for batch in number_words(frames):
            for document in _as_json(batch, analyzer):
                writer.add_json(document)
        writer.commit()
    finally:
        writer.wait_merging_threads()
    (folder / ANALYZER).write_text(json.dumps(asdict(analyzer)))


def _as_json(batch: NumberedWords, analyzer: Analyzer) -> list[str]:
    spelled = [analyzer.spelled(word) for word in batch.vocabulary]
    stems = analyzer.stems(spelled)
    vocabulary = pl.DataFrame(
        {
            "terms": analyzer.terms_for(batch.vocabulary),
            "words": [f"{word[0]}{stem}|{word}" for stem, word in zip(stems, spelled, strict=True)],
        },
        schema={"terms": pl.String, "words": pl.String},
    )
    rows = pl.DataFrame({"row": np.arange(len(batch.ids)), "id": batch.ids})
    texts = (
        vocabulary[batch.words]
        .with_columns(row=np.repeat(rows["row"].to_numpy(), np.diff(batch.bounds)))
        .set_sorted("row")
        .group_by("row")
        .agg(pl.col("terms", "words").str.join(" "))
    )
    documents = rows.join(texts, on="row", how="left", maintain_order="left").fill_null("")
    return documents.drop("row").to_struct().struct.json_encode().to_list()


_WILDCARDS = {"*": "[^|]*", "?": "[^|]"}
Patterns = list[str]


def any_of(queries: Iterable[Query]) -> Query:
    return Query.boolean_query([(Occur.Should, query) for query in queries])


def index_query(node: Node, analyzer: Analyzer, stem: bool) -> Query:
    """A parsed Boolean query as a tantivy query."""
    if isinstance(node, Phrase):
        return _in_order(list(enumerate(_patterns(node, analyzer, stem))))
    if isinstance(node, Near):
        return any_of(_arrangements(node, analyzer, stem))
    parts = [index_query(part, analyzer, stem) for part in node.parts]
    if node.operator == "NOT":
        return Query.boolean_query([(Occur.Must, Query.all_query()), (Occur.MustNot, parts[0])])
    occur = Occur.Must if node.operator == "AND" else Occur.Should
    return Query.boolean_query([(occur, part) for part in parts])


def positive_words(node: Node) -> Iterator[str]:
    """The words that a matching document may be ranked by."""
    if isinstance(node, Phrase):
        yield from node.words
    elif not (isinstance(node, Clause) and node.operator == "NOT"):
        for part in node.parts if isinstance(node, Clause) else node.left + node.right:
            yield from positive_words(part)


def _patterns(phrase: Phrase, analyzer: Analyzer, stem: bool) -> Patterns:
    patterns = []
    for word in map(analyzer.spelled, phrase.words):
        if any(wildcard in word for wildcard in _WILDCARDS):
            patterns.append(rf"{_escaped(word[0])}[^|]*\|{_escaped(word)}")
        else:
            ending = _escaped(word) if phrase.exact or not stem else ".*"
            patterns.append(rf".{_escaped(analyzer.stems([word])[0])}\|{ending}")
    return patterns


def _escaped(word: str) -> str:
    return "".join(_WILDCARDS.get(letter) or f"\\x{{{ord(letter):x}}}" for letter in word)


def _in_order(placed: list[tuple[int, str]], slop: int = 0) -> Query:
    if len(placed) == 1:
        return Query.regex_query(SCHEMA, "words", placed[0][1])
    return Query.regex_phrase_query(SCHEMA, "words", list(placed), slop)


def _arrangements(near: Near, analyzer: Analyzer, stem: bool) -> Iterator[Query]:
    for pair in product(near.left, near.right):
        left, right = (_patterns(phrase, analyzer, stem) for phrase in pair)
        for first, second in ((left, right), (right, left)):
            # Slop would also loosen a phrase, and lets one word stand for both sides.
            if len(first) == len(second) == 1 and _begin_differently(pair, analyzer):
                yield _in_order([(0, first[0]), (1, second[0])], slop=near.distance - 1)
                continue
            for gap in range(near.distance):
                yield _in_order([*enumerate(first), *enumerate(second, len(first) + gap)])


def _begin_differently(pair: tuple[Phrase, Phrase], analyzer: Analyzer) -> bool:
    first_letters = {analyzer.spelled(phrase.words[0])[0] for phrase in pair}
    return len(first_letters - _WILDCARDS.keys()) == 2


_LOOKS_BOOLEAN = re.compile(r'\b(AND|OR|NOT|NEAR)\b|["“”„«»]|^\((?s:.*)\)$|\w\*|\*\w')


def as_plain_words(text: str) -> str:
    """Text that a search will not take for a Boolean query."""
    plain = re.sub('[*()"“”„«»]', " ", text)
    return " ".join(_LOOKS_BOOLEAN.sub(lambda operator: operator[0].lower(), plain).split())


def as_boolean(query: str) -> str:
    """A topic's Boolean query, spelled so that a search takes it for one too."""
    return query if _LOOKS_BOOLEAN.search(query) else f"({query})"


def words_sought(query: str) -> list[str]:
    """What to mark in a search's results. A word may hold wildcards."""
    if _LOOKS_BOOLEAN.search(query):
        return list(positive_words(parse_boolean(query)))
    return words_of(query[:MAX_QUERY_LENGTH])


@dataclass(frozen=True)
class SearchHits:
    ids: list[str]
    total: int


class SearchIndex:
    """Opening one is cheap, so a page may do it for each request."""

    def __init__(self, folder: Path) -> None:
        if not self.exists(folder):
            raise Refusal("The documents have not been indexed yet.")
        self.analyzer = Analyzer(**json.loads((folder / ANALYZER).read_text()))
        index = tantivy.Index.open(str(folder))
        index.config_reader(reload_policy="manual")
        self._searcher = index.searcher()

    @classmethod
    def build(
        cls, frames: Iterable[pl.DataFrame], folder: Path, analyzer: Analyzer
    ) -> "SearchIndex":
        """From frames of `id` and `text`. An index already in the folder is replaced."""
        write_index(frames, folder, analyzer)
        return cls(folder)

    @staticmethod
    def exists(folder: Path) -> bool:
        return (folder / ANALYZER).is_file()

    def __len__(self) -> int:
        return self._searcher.num_docs

    def search(self, query: str, limit: int = 20, offset: int = 0) -> SearchHits:
        """Best first by BM25. Quotes, *, a capital operator or outer brackets make it Boolean."""
        if not _LOOKS_BOOLEAN.search(query):
            return self._hits(self._ranking(query[:MAX_QUERY_LENGTH]), limit, offset)
        node = parse_boolean(query)
        required = Query.const_score_query(self._boolean(query, stem=True), 1.0)
        ranking = self._ranking(" ".join(positive_words(node)))
        both = Query.boolean_query([(Occur.Must, required), (Occur.Should, ranking)])
        return self._hits(both, limit, offset)

    def boolean_run(self, queries: Mapping[str, str], settings: Boolean) -> pl.DataFrame:
        """Each topic's whole set, every document with the score 1. Blank queries are skipped."""
        if settings.language != self.analyzer.language or settings.stem > self.analyzer.stem:
            raise ValueError(f"The index was built with {self.analyzer}.")
        sets = [RUN.to_frame()]
        for topic, query in queries.items():
            if not query.strip():
                continue
            try:
                # Equal scores leave the hits in stored order, which is the quickest to read.
                matches = Query.const_score_query(self._boolean(query, settings.stem), 1.0)
                ids = self._hits(matches, self._hits(matches, 0, 0).total, 0).ids
            except Refusal as refusal:
                raise Refusal(f"Topic {topic}: {refusal}") from None
            if ids:
                sets.append(pl.DataFrame({"topic": topic, "document": ids, "score": 1.0}, RUN))
        return rank(pl.concat(sets)).drop("position")

    def document_terms(self, text: str, settings: TfIdf) -> pl.DataFrame:
        """term, count, tf, df, idf, weight and indexed for an indexed text, highest first."""
        if settings.analyzer != self.analyzer:
            raise ValueError(f"The index was built with {self.analyzer}.")
        words = self.analyzer.terms(text)
        counts = Counter(words if "words" in settings.terms else [])
        if "phrases" in settings.terms:
            counts.update(map(" ".join, pairwise(words)))
        terms = pl.DataFrame(
            [
                (term, count, max(self._document_frequency(term), 1))
                for term, count in counts.items()
            ],
            {"term": pl.String, "count": pl.Int64, "df": pl.Int64},
            orient="row",
        )
        tf = term_frequency(terms["count"].to_numpy(), len(words), settings.tf)
        idf = inverse_document_frequency(max(len(self), 1), terms["df"].to_numpy())
        weight = tf * idf
        terms = terms.with_columns(
            tf=tf, idf=idf, weight=weight, indexed=weight > settings.threshold
        )
        return terms.sort("weight", "term", descending=[True, False])

    def _document_frequency(self, term: str) -> int:
        if " " not in term:
            return self._searcher.doc_freq("terms", term)
        found: Any = self._searcher.search(Query.phrase_query(SCHEMA, "terms", [*term.split()]), 1)
        return int(found.count)

    def _ranking(self, text: str) -> Query:
        terms = self.analyzer.terms(text)
        return any_of(Query.term_query(SCHEMA, "terms", term, "freq") for term in terms)

    def _boolean(self, query: str, stem: bool) -> Query:
        node = parse_boolean(query)
        try:
            return index_query(node, self.analyzer, stem)
        except ValueError:
            raise _too_broad() from None

    def _hits(self, query: Query, limit: int, offset: int) -> SearchHits:
        limit, offset = min(limit, len(self)), min(max(offset, 0), len(self))
        try:
            found: Any = self._searcher.search(query, max(limit, 1), offset=offset)
        except ValueError:
            raise _too_broad() from None
        documents = (self._searcher.doc(address) for _, address in found.hits[:limit])
        return SearchHits([document["id"][0] for document in documents], found.count)


def _too_broad() -> Refusal:
    return Refusal(
        "The query's wildcards match too many words. Give more letters or fewer of them."
    )
