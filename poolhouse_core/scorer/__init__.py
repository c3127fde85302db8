"""From qrels and runs, in files or in memory, to each run's values per topic. No database.

judgments = read_judgments(Path("qrels.txt"))
scorer = Scorer(judgments, parse_measures(["AP"]), ScoringRules(skipped="zero"))
for scores in scorer.score_all(find_runs([Path("runs")])):
    scores.name, scores.topics, scores.values
"""

from poolhouse_core.scorer.files import find_runs, read_judgments
from poolhouse_core.scorer.judgments import Judgments
from poolhouse_core.scorer.run import RunInput, RunScores, map_runs
from poolhouse_core.scorer.scorer import Scorer, ScoringRules

__all__ = [
    "Judgments",
    "RunInput",
    "RunScores",
    "Scorer",
    "ScoringRules",
    "find_runs",
    "map_runs",
    "read_judgments",
]
