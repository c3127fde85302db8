"""Simulating pooling strategies against existing qrels. No database."""

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import polars as pl

from evaluation.diagnostics.rescoring import Lines, Rescorer
from poolhouse_core.formats.files import InputFile, find_files
from poolhouse_core.formats.options import ReadOptions
from poolhouse_core.formats.teams import read_teams
from poolhouse_core.ids.near_misses import near_misses
from poolhouse_core.measures import parse_measures
from poolhouse_core.measures.hits import Floats
from poolhouse_core.ranking import rank
from poolhouse_core.refusal import Refusal
from poolhouse_core.report import Progress, counted, unwatched
from poolhouse_core.scorer import RunInput, find_runs, map_runs, read_judgments
from poolhouse_core.statistics.correlation import kendall_tau, ranks, tau_ap
from pooling.pools.selection import MAX_BUDGET, MAX_DEPTH
from pooling.runs.encoding import EncodedRun, Encoder
from pooling.runs.naming import team_of
from pooling.runs.runset import RunSet
from pooling.strategies import Candidates, Strategy, TopicPool, strategy
from pooling.strategies.base import spend

[AP] = parse_measures(["AP"])

MOST_BUDGETS = 30
TEAMS_LEFT_OUT = 20


class SimulatedCampaign:
    """The truth is the whole depth-k pool, in which a pair that the qrels lack is not relevant."""

    def __init__(self, runset: RunSet, qrels: pl.DataFrame, depth: int, threshold: int) -> None:
        if np.count_nonzero(runset.ranked) < 2:
            raise Refusal(
                "A simulation compares orders of runs, so it needs two ranked runs or more."
            )
        judged = set(qrels["topic"].unique())
        topics = sorted(judged.intersection(runset.topics))
        if not topics:
            hint = "Check the topic ids."
            for given, known in list(near_misses(judged, runset.topics).items())[:1]:
                hint = f"Ids must match exactly: the runs have {given} and the qrels {known}."
            raise Refusal(f"No run answers any topic of the qrels. {hint}")
        self.runset, self.depth = runset, depth
        self.candidates = [Candidates(key, runset[key], depth) for key in topics]
        self.size = sum(map(len, self.candidates))
        self.unlisted = sum(
            int(np.count_nonzero(grades[each.codes] < 0))
            for each, grades in zip(self.candidates, runset.grades(qrels, topics), strict=True)
        )
        relevant = qrels.filter(pl.col("grade") >= threshold)
        self._rescorer = Rescorer(runset, relevant, topics, threshold=threshold)
        numbered = self._rescorer.qrels.with_columns(grade=pl.int_range(pl.len()))
        # Per topic and document code: its line among the relevant, or a negative number.
        self._lines = dict(zip(topics, runset.grades(numbered, topics), strict=True))
        self.whole = self._found([(each, np.ones(len(each), bool)) for each in self.candidates])
        if not self.whole.any():
            raise Refusal(
                f"No document in the depth-{depth} pool has grade {threshold} or more. "
                "Check that the qrels belong to these runs, and the grade that counts as relevant."
            )

    def without(self, runs: Sequence[int]) -> list[Candidates]:
        """What there would have been to choose from, had these runs not taken part."""
        rest = [run for run in range(len(self.runset)) if run not in runs]
        return [Candidates(each.key, each.runs.only(rest), self.depth) for each in self.candidates]

    def run_strategy(
        self,
        kind: type[Strategy],
        budgets: Sequence[int],
        warm_up: int,
        candidates: Sequence[Candidates],
    ) -> Iterator[tuple[int, Lines]]:
        """For each budget per topic, in rising order: the judgments made and the relevant found."""
        topics: list[TopicPool] = []
        for budget in budgets:
            # A larger budget carries on from a smaller, unless the strategy plans by its size.
            if not topics or kind.moves_budget:
                topics = [TopicPool(each) for each in candidates]
            spend(kind, topics, budget * len(topics), warm_up, self._is_relevant)
            found = self._found([(topic.candidates, topic.judged) for topic in topics])
            yield sum(topic.spent for topic in topics), found

    def mean_average_precision(self, found: Lines) -> Floats:
        """Of each run; NaN for an unranked set."""
        return self._rescorer.scores(AP, found)

    def _is_relevant(self, topic: TopicPool, document: int) -> bool:
        return bool(self._lines[topic.candidates.key][topic.candidates.codes[document]] >= 0)

    def _found(self, judged: Sequence[tuple[Candidates, Lines]]) -> Lines:
        lines = np.concatenate([self._lines[each.key][each.codes[seen]] for each, seen in judged])
        found = np.zeros(self._rescorer.qrels.height, bool)
        found[lines[lines >= 0]] = True
        return found


@dataclass
class Bias:
    """What teams' runs lose when the strategy is simulated again without each team.

    Only dropping a team's unique documents would understate the bias: a small budget seldom
    reaches the rank at which another team returned a document.
    """

    with_team: float = 0.0
    without_team: float = 0.0
    drops: list[int] = field(default_factory=list)

    def add(self, runs: Sequence[int], before: Floats, after: Floats) -> None:
        ranked = [run for run in runs if not np.isnan(before[run])]
        self.with_team += float(before[ranked].sum())
        self.without_team += float(after[ranked].sum())
        self.drops += (ranks(after) - ranks(before))[ranked].tolist()

    @property
    def change(self) -> float | None:
        """Of their mean MAP, as a share."""
        return self.without_team / self.with_team - 1 if self.with_team else None

    @property
    def mean_drop(self) -> float | None:
        return float(np.mean(self.drops)) if self.drops else None

    @property
    def worst_drop(self) -> int | None:
        return max(*self.drops, 0) if self.drops else None


def teams_to_leave_out(teams: Sequence[Hashable], scores: Floats, most: int) -> list[list[int]]:
    """Each team's runs. With more than `most` teams, they are picked evenly from best to worst."""
    runs_of: dict[Hashable, list[int]] = {}
    for run in np.argsort(-scores, kind="stable").tolist():
        runs_of.setdefault(teams[run], []).append(run)
    every = list(runs_of.values())
    if len(every) < 2:
        return []
    places = np.linspace(0, len(every) - 1, min(most, len(every))).round().astype(int)
    return [every[place] for place in places]


@dataclass(frozen=True)
class SimulationSpec:
    strategies: Sequence[str]
    depth: int
    # Judgments per topic, on average.
    budgets: Sequence[int]
    warm_up: int = 0
    # The most teams to leave out. Each takes one more simulation.
    leave_out: int = TEAMS_LEFT_OUT

    def __post_init__(self) -> None:
        for name in self.strategies:
            strategy(name)
        if not 1 <= self.depth <= MAX_DEPTH:
            raise Refusal(f"The depth must be from 1 to {MAX_DEPTH:,}.")
        if not 0 <= self.warm_up <= self.depth:
            raise Refusal("The warm-up must be from 0 to the pool's depth.")
        if not 1 <= len(self.budgets) <= MOST_BUDGETS:
            raise Refusal(f"Give from 1 to {MOST_BUDGETS} budgets, such as 35,50,75.")
        if not all(1 <= budget <= MAX_BUDGET for budget in self.budgets):
            raise Refusal(f"A budget must be from 1 to {MAX_BUDGET:,} judgments per topic.")


@dataclass(frozen=True)
class SimulationResult:
    strategy: str
    budget: int
    judged: int
    relevant_found: int
    # None where every run ties.
    kendall_tau: float | None
    tau_ap: float | None
    worst_drop: int
    relevant_share: float
    left_out_map_change: float | None
    left_out_mean_drop: float | None
    left_out_worst_drop: int | None


def parse_budgets(text: str) -> list[int]:
    words = text.replace(",", " ").split()
    for word in words:
        # "1,000" would otherwise be taken for two budgets.
        if not (word.isascii() and word.isdecimal() and len(word) < 12) or word[0] == "0":
            raise Refusal(
                f"{text} is not a list of budgets. Give whole numbers above 0, with commas only "
                "between them, such as 50,100,1000."
            )
    return list(map(int, words))


def simulate(
    simulated: SimulatedCampaign,
    spec: SimulationSpec,
    teams: Sequence[Hashable],
    progress: Progress = unwatched,
) -> tuple[list[SimulationResult], list[str]]:
    """A result for each strategy and budget, and notes on them. `teams` has one per run."""
    names, budgets = list(dict.fromkeys(spec.strategies)), sorted(set(spec.budgets))
    truth = simulated.mean_average_precision(simulated.whole)
    left_out = teams_to_leave_out(teams, truth, spec.leave_out)
    made: dict[tuple[str, int], tuple[int, int]] = {}
    scores: dict[tuple[str, int], Floats] = {}
    biases = {(name, budget): Bias() for name in names for budget in budgets}
    for turn, team in enumerate([[], *left_out]):
        candidates = simulated.without(team) if team else simulated.candidates
        for place, name in enumerate(names):
            step = f"Simulating {name}" + f" without team {turn} of {len(left_out)}" * bool(team)
            progress(step, (turn + place / len(names)) / (1 + len(left_out)))
            outcomes = simulated.run_strategy(strategy(name), budgets, spec.warm_up, candidates)
            for budget, (judged, found) in zip(budgets, outcomes, strict=True):
                if team:
                    after = simulated.mean_average_precision(found)
                    biases[name, budget].add(team, scores[name, budget], after)
                else:
                    made[name, budget] = judged, int(found.sum())
                    scores[name, budget] = simulated.mean_average_precision(found)
    ranked = simulated.runset.ranked
    results = [
        SimulationResult(
            *key,
            *made[key],
            kendall_tau=_defined(kendall_tau(truth[ranked], scores[key][ranked])),
            tau_ap=_defined(tau_ap(truth[ranked], scores[key][ranked])),
            worst_drop=max(int(np.max(ranks(scores[key]) - ranks(truth))), 0),
            relevant_share=made[key][1] / int(simulated.whole.sum()),
            left_out_map_change=bias.change,
            left_out_mean_drop=bias.mean_drop,
            left_out_worst_drop=bias.worst_drop,
        )
        for key, bias in biases.items()
    ]
    return results, _notes(simulated, spec, len(left_out), len(set(teams)))


def _defined(value: float) -> float | None:
    return None if math.isnan(value) else value


def _notes(
    simulated: SimulatedCampaign, spec: SimulationSpec, left_out: int, teams: int
) -> list[str]:
    topics = len(simulated.candidates)
    notes = [
        f"The depth-{simulated.depth} pool of {counted(len(simulated.runset), 'run')} has "
        f"{counted(simulated.size, 'pair')} in {counted(topics, 'topic')}, "
        f"{round(simulated.size / topics):,} per topic, "
        f"and {int(simulated.whole.sum()):,} relevant."
    ]
    if simulated.unlisted:
        notes.append(f"The qrels lack {simulated.unlisted:,} of its pairs, taken as not relevant.")
    first_round = sum(each.size_at(spec.warm_up) for each in simulated.candidates) / topics
    if first_round >= min(spec.budgets):
        notes.append(
            f"The {'warm-up takes' if spec.warm_up else 'unranked sets take'} "
            f"{math.ceil(first_round):,} judgments per topic. "
            "Up to that budget, every strategy gives the same result."
        )
    if 0 < left_out < teams:
        notes.append(f"Of {teams:,} teams, {left_out} were left out in turn, from best to worst.")
    elif spec.leave_out and not left_out:
        notes.append("One team made every run, so none could be left out.")
    return notes


@dataclass(frozen=True)
class SimulationInputs:
    runset: RunSet
    qrels: pl.DataFrame
    # One per run. A run that no table lists is a team of its own.
    teams: list[Hashable]
    notes: list[str]


def read_inputs(
    qrels: Path, runs: Sequence[Path], teams: Sequence[Path], options: ReadOptions
) -> SimulationInputs:
    rows = [row for file in find_files(teams) for row in read_teams(file)]
    judgments = read_judgments(qrels, options)
    encoder = Encoder()

    def draft(run: RunInput) -> tuple[EncodedRun, bool, str, list[str]]:
        pairs = run.pairs
        topic = pl.Series(pairs.topics, dtype=pl.String).gather(pairs.topic)
        frame = pl.DataFrame({"topic": topic, "document": pairs.document, "score": pairs.value})
        team = team_of(rows, InputFile.of(run.source, b""), run.names)
        unlisted = [f"{run.source}: the table of teams does not list it."] * bool(rows and not team)
        return encoder.draft(rank(frame)), run.ranked, team, run.notes + unlisted

    drafts, ranked, named, notes = zip(*map_runs(draft, find_runs(runs, options)), strict=True)
    graded = {
        "topic": pl.Series(judgments.topics, dtype=pl.String).gather(judgments.topic),
        "document": judgments.document,
        "grade": judgments.grade,
    }
    return SimulationInputs(
        RunSet.of(*encoder.encode(drafts), ranked),
        pl.DataFrame(graded),
        [team or place for place, team in enumerate(named)],
        [*judgments.notes, *(note for each in notes for note in each)],
    )
