"""A campaign's runs as a release reads them.

A run that was there when the release was made keeps the rankings that it had. A later one is read
in the release's document ids, whichever of their accepted spellings its file uses.
"""

import polars as pl

from campaigns.id_mappings import accepted_mappings
from campaigns.models import Campaign
from campaigns.storage.cache import Cache
from evaluation.models import Release
from evaluation.releases.store import qrels_at
from pooling.models import Run
from pooling.runs.reencode import mappings_of, ranked_again
from pooling.runs.runset import RunSet
from pooling.runs.store import active_runs, load_runs, runset_of
from pooling.sampling.store import frame_of

_runsets: Cache[RunSet] = Cache(bytes_of=lambda runset: runset.nbytes)
_spellings: Cache[tuple[set[str], dict[str, str]]] = Cache(size=4)


def runs_at(campaign: Campaign, release: Release | None) -> tuple[list[Run], RunSet]:
    """As `load_runs`. Each run's `pooled_depth` is that of the release's pool."""
    if release is None:
        return load_runs(campaign)
    runs, later = active_runs(campaign), []
    live_blobs = [run.rankings_blob for run in runs]
    rows = release.runs.values_list("run", "rankings_blob", "pooled_depth")
    frozen = {pk: (blob, depth) for pk, blob, depth in rows}
    for run in runs:
        blob, run.pooled_depth = frozen.get(run.pk, (None, 0))
        run.rankings_blob = blob or run.rankings_blob
        later += [] if blob else [run]
    own, back = _spelling(campaign, release) if later else (set(), {})

    def load() -> RunSet:
        if not back and live_blobs == [run.rankings_blob for run in runs]:
            live, runset = load_runs(campaign)
            if [run.rankings_blob for run in live] == live_blobs:
                return runset
        reread = {run.pk: _in_release_ids(run, own, back) for run in later if back}
        return runset_of(campaign, runs, reread)

    mappings = accepted_mappings(campaign).values_list("pk", flat=True) if back else ()
    version = *(run.rankings_blob for run in runs), *mappings
    return runs, _runsets.get(release.qrels_blob, version, load)


def release_ids(campaign: Campaign, release: Release | None) -> dict[str, str]:
    """From each document id that a mapping has brought in since, to the release's id for it."""
    return _spelling(campaign, release)[1] if release else {}


def _in_release_ids(run: Run, own: set[str], back: dict[str, str]) -> pl.DataFrame:
    steps = [
        (what, {old: new for old, new in pairs.items() if what == "topic" or old not in own})
        for what, pairs in mappings_of(run)
    ]
    return ranked_again(run, [*steps, ("document", back)])


def _spelling(campaign: Campaign, release: Release) -> tuple[set[str], dict[str, str]]:
    """The release's document ids, and `release_ids`."""
    mappings = accepted_mappings(campaign).filter(what="document")
    if not (version := tuple(mappings.values_list("pk", flat=True))):
        return set(), {}

    def trace() -> tuple[set[str], dict[str, str]]:
        own = set(qrels_at(campaign, release)["document"])
        own.update(frame_of(release.sample)["document"] if release.sample else ())
        now, back = own, dict[str, str]()
        for pairs in mappings.values_list("pairs", flat=True):
            if not now.isdisjoint(pairs):
                # Of several spellings that became one, the release's own comes last and stays.
                for old in sorted(pairs, key=now.__contains__):
                    back[pairs[old]] = back.get(old, old)
                now = {pairs.get(each, each) for each in now}
        return own, {new: old for new, old in back.items() if new not in own}

    return _spellings.get(release.qrels_blob, version, trace)
