"""How often a comparison's verdict misleads, and how often it is withheld, on real campaigns.

    python -m benchmarks.verdicts [FOLDER...]

Each folder holds `qrels.txt` and `runs/`. With one run judged, the qrels are cut to that run's top
ten and every other run is tested against it, for each run in turn. A verdict is wrong if it names
the run that is worse under the whole qrels. With all judged, every pair is tested on the whole
qrels. Tests are t-tests of one pair at a time.
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.timing import print_table
from evaluation.scores.gather import gather, per_run_and_topic
from poolhouse_core.formats.files import find_files
from poolhouse_core.formats.qrels import read_qrels
from poolhouse_core.formats.runs import read_runs
from poolhouse_core.measures import Measure, parse_measure
from poolhouse_core.statistics.comparison import Comparison, compare_runs
from poolhouse_core.statistics.method import Method
from poolhouse_core.statistics.unjudged import TopResults
from pooling.runs.runset import RunSet

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"
CAMPAIGNS = "dl19-passage", "robust03", "covid-round1"
MEASURES = "AP", "nDCG@10", "P@10", "RR"


class Campaign:
    def __init__(self, folder: Path) -> None:
        files = find_files([folder / "runs"])
        self.runset = RunSet.from_frames((read_runs(file)[0].frame, True) for file in files)
        [qrels] = find_files([folder / "qrels.txt"])
        self.qrels = read_qrels(qrels).frame.cast({"topic": pl.String})
        self.topics = sorted(self.qrels["topic"].unique())

    def compared(
        self, measure: Measure, qrels: pl.DataFrame, baseline: int | None = None
    ) -> list[Comparison]:
        rankings = gather(self.runset, qrels, self.topics)
        top = rankings.listed_down_to(100)
        tops = TopResults(top, np.arange(len(top)) % len(self.runset), top)
        names = {run: str(run) for run in range(len(self.runset))}
        per_topic = per_run_and_topic(measure, rankings, self.runset)
        return compare_runs(measure, names, per_topic, tops, Method(correction="none"), baseline)

    def top_ten_of(self, run: int) -> pl.DataFrame:
        pairs = [
            (key, document)
            for key, topic in self.runset.topics.items()
            for document in topic.documents.gather(topic.ranking(run)[:10])
        ]
        pooled = pl.DataFrame(pairs, ["topic", "document"], orient="row")
        return self.qrels.join(pooled, ["topic", "document"], "semi")

    def counts(self, measure: Measure) -> Counter[str]:
        whole = self.compared(measure, self.qrels)
        truth = {row.run_a: row.mean_a for row in whole} | {whole[-1].run_b: whole[-1].mean_b}
        # As for a run that was pooled, if only to depth 5.
        top_five = self.compared(parse_measure("P@5"), self.qrels)
        judged = [min(row.judged_a, row.judged_b) >= 0.95 for row in top_five]
        decided = [row.verdict != "needs_judging" for row in whole]
        counts = Counter(judged_pairs=sum(judged), stand=int(np.sum(decided, where=judged)))
        for run in range(len(self.runset)):
            for row in self.compared(measure, self.top_ten_of(run), baseline=run):
                misleads = row.difference * (truth[row.run_a] - truth[row.run_b]) < 0
                named = row.verdict in ("a_better", "b_better")
                counts.update(
                    tested=1,
                    significant=row.significant,
                    significant_and_wrong=row.significant and misleads,
                    named=named,
                    wrong=named and misleads,
                )
        return counts


def main() -> None:
    folders = list(map(Path, sys.argv[1:])) or [SHARED_DATA / name for name in CAMPAIGNS]
    shown = "tested", "significant_and_wrong", "named", "wrong", "judged_pairs"
    header = ["Campaign", "Measure", "Tests with one run judged", "Significant and wrong"]
    header += ["Verdicts naming a run", "Wrong verdicts", "Pairs with both judged", "Stand"]
    rows = (
        [folder.name, name, *(f"{counts[each]:,}" for each in shown), f"{share:.1%}"]
        for folder in folders
        for campaign in [Campaign(folder)]
        for name in MEASURES
        for counts in [campaign.counts(parse_measure(name))]
        for share in [counts["stand"] / max(counts["judged_pairs"], 1)]
    )
    print_table(header, rows, labels=2)


if __name__ == "__main__":
    main()
