"""Document ids that only nearly match the stored documents', or the runs'."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

import numpy as np
import polars as pl

from assessments.judgments.latest import latest_judgments
from assessments.models import OfficialGrade, Source
from campaigns.documents.stored import document_count, stored_documents
from campaigns.jobs.pausing import pause_if_busy
from campaigns.models import Campaign
from campaigns.storage.database import in_chunks
from poolhouse_core.ids.near_misses import NearMissFilter, Speller, extended, near_misses
from poolhouse_core.ids.passages import likely_separator, parents
from pooling.runs.runset import RunSet
from pooling.runs.segments import bounds_of, ranges

SAMPLE = 1000
RUN_SAMPLE, TOPICS_SAMPLED = 100, 10
NONE = pl.Series("document", [], pl.String)
# Gives the known ids that are, or may nearly be, the ones asked for.
Lookup = Callable[[list[str]], set[str]]


def retrieved_documents(runset: RunSet, runs: Sequence[int] | None = None) -> pl.Series:
    """By these runs, or by any. With repeats."""
    pause_if_busy()
    topics = runset.topics
    starts, _ = topics.dictionary.spans(topics)
    is_retrieved = np.zeros(len(topics.dictionary.documents), bool)
    for start, topic in zip(starts.tolist(), topics.values(), strict=True):
        is_retrieved[start:][(topic if runs is None else topic.only(runs)).codes] = True
    return topics.dictionary.documents.filter(is_retrieved)


def judged_documents(campaign: Campaign) -> pl.Series:
    official = OfficialGrade.objects.filter(topic__campaign=campaign)
    labelled = latest_judgments(campaign, Source.Kind.MODEL).drop_nulls("grade")["document"]
    listed = pl.Series(list(official.values_list("document", flat=True)), dtype=pl.String)
    return pl.concat([NONE, listed, labelled])


def document_misses(campaign: Campaign, ids: pl.Series, others: pl.Series = NONE) -> dict[str, str]:
    """From `ids` to the stored documents' ids; for those near none of them, to `others`."""
    if document_count(campaign) and (misses := _misses(ids, _among_stored(campaign))):
        return misses
    misses = misses_among(ids, others)
    rightly_spelled = _stored(campaign, misses)
    return {given: meant for given, meant in misses.items() if given not in rightly_spelled}


def misses_among(ids: pl.Series, others: pl.Series) -> dict[str, str]:
    return _misses(ids, _among(others))


def stored_misses(
    campaign: Campaign, runset: RunSet, judged: pl.Series
) -> tuple[list[int], dict[str, str], dict[str, str]]:
    """The runs that misspell ids, the misses in those runs, and the misses in the judgments.

    If a run says ft-1 and the documents say FT-1, the run's id is mapped. For a run that shares no
    id with the documents, the judgments decide: other people's runs will match published qrels.
    """
    samples = dict(enumerate(_samples(runset)))
    with_text = samples if document_count(campaign) else {}
    misspelling, of_runs, confirmed = _misspelling_runs(runset, with_text, _among_stored(campaign))
    of_judged = document_misses(campaign, judged, retrieved_documents(runset, confirmed))
    undecided = {run: samples[run] for run in samples.keys() - {*misspelling, *confirmed}}
    more, of_more, _ = _misspelling_runs(runset, undecided, _among(judged.replace(of_judged)))
    return sorted(misspelling + more), of_more | of_runs, of_judged


def passage_parents(campaign: Campaign, ids: pl.Series, judged: pl.Series) -> dict[str, str]:
    """From a run's ids to the documents that they seem to be passages of."""
    separator = likely_separator(set(ids.head(RUN_SAMPLE)), _exactly(campaign, judged))
    return parents(ids.unique().to_list(), separator) if separator else {}


def stored_passages(
    campaign: Campaign, runset: RunSet, judged: pl.Series
) -> tuple[list[int], dict[str, str]]:
    """The runs that seem to rank passages, and the document that each of those is from."""
    places, found = [], dict[str, str]()
    lookup, samples = _exactly(campaign, judged), _samples(runset)
    known = lookup(list(set().union(*samples)))
    for run, sample in enumerate(samples):
        if known.isdisjoint(sample) and (separator := likely_separator(sample, lookup)):
            places.append(run)
            found |= parents(retrieved_documents(runset, [run]).unique().to_list(), separator)
    whole = lookup(list(found))
    return places, {passage: found[passage] for passage in found if passage not in whole}


def _exactly(campaign: Campaign, judged: pl.Series) -> Lookup:
    """Among the judged documents, or while there are none among the stored ones."""
    if judged.is_empty():
        return partial(_stored, campaign)
    return lambda ids: set(judged.filter(judged.is_in(ids))) if ids else set()


def _samples(runset: RunSet) -> list[set[str]]:
    """For each run, the top of a few topics, which is the likeliest to be stored or judged."""
    topics, lengths = runset.topics, runset.topics.lengths
    # Where each ranking starts among the codes, and each topic among the documents.
    firsts = bounds_of(lengths.ravel())[:-1].reshape(lengths.shape)
    starts, _ = topics.dictionary.spans(topics)
    samples = []
    for run in range(len(runset)):
        answered = np.flatnonzero(lengths[:, run])
        some = answered[:: max(1, len(answered) // TOPICS_SAMPLED)]
        sizes = np.minimum(lengths[some, run], RUN_SAMPLE // max(len(some), 1))
        places = topics.codes[ranges(firsts[some, run], sizes)] + np.repeat(starts[some], sizes)
        samples.append(set(topics.dictionary.documents.gather(places).to_list()))
    return samples


def _misspelling_runs(
    runset: RunSet, samples: Mapping[int, set[str]], lookup: Lookup
) -> tuple[list[int], dict[str, str], list[int]]:
    """The runs whose ids nearly match, their misses, and the runs whose ids do match."""
    pause_if_busy()
    sampled = set().union(*samples.values())
    known = lookup(sorted(sampled)) if sampled else set()
    misses = near_misses(known, sampled - known)
    misspelling, matching = [], []
    for run, sample in sorted(samples.items()):
        explained = sum(id in misses and misses[id] not in sample for id in sample)
        if _is_a_spelling(explained, len(sample - known), len(sample)):
            misspelling.append(run)
        elif not known.isdisjoint(sample):
            matching.append(run)
    misses = _every_miss(retrieved_documents(runset, misspelling), lookup) if misspelling else {}
    return misspelling, misses, matching


def _misses(ids: pl.Series, lookup: Lookup) -> dict[str, str]:
    if ids.is_empty():
        return {}
    pause_if_busy()
    sample = set(ids.sample(min(SAMPLE, ids.len()), seed=0))
    known = lookup(sorted(sample))
    unmatched = sample - known
    if _is_a_spelling(len(near_misses(known, unmatched)), len(unmatched), len(sample)):
        return _every_miss(ids, lookup)
    return {}


def _is_a_spelling(misses: int, unmatched: int, ids: int) -> bool:
    """In a large collection a few different ids always look alike.

    A spelling explains most of the ids that are not found, or finds more than are found without it.
    """
    return misses > 0 and (2 * misses >= unmatched or misses > ids - unmatched)


def _every_miss(ids: pl.Series, lookup: Lookup) -> dict[str, str]:
    distinct = ids.unique().to_list()
    known = lookup(distinct)
    unmatched = set(distinct) - known
    return extended(near_misses(known, unmatched), unmatched)


def _among(others: pl.Series) -> Lookup:
    def lookup(ids: list[str]) -> set[str]:
        return (
            set(others.filter(NearMissFilter(pl.Series(ids)).passes(others)))
            if len(others)
            else set()
        )

    return lookup


def _among_stored(campaign: Campaign) -> Lookup:
    def lookup(ids: list[str]) -> set[str]:
        found = _stored(campaign, ids)
        keys = stored_documents(campaign).values_list("key", flat=True)
        speller = Speller([*keys.order_by("key")[:SAMPLE], *keys.order_by("-key")[:SAMPLE]])
        return found | _stored(campaign, speller.spellings(set(ids) - found))

    return lookup


def _stored(campaign: Campaign, ids: Iterable[str]) -> set[str]:
    keys = stored_documents(campaign).values_list("key", flat=True)
    return {key for chunk in in_chunks(sorted(set(ids))) for key in keys.filter(key__in=chunk)}
