"""A campaign as the manual describes it, in plain dicts. It shares no code with the product."""

from dataclasses import dataclass
from statistics import median_low

import pytrec_eval

UNDONE = "undone"


@dataclass(eq=False)
class ModelJudgment:
    source: str
    # "person", "import", "model" or "adjudication".
    kind: str
    topic: str
    document: str
    # None is "cannot judge".
    grade: int | str | None
    # None until the text that it refers to is known to differ from the stored one.
    text: str | None = None
    made_here: bool = False


def scores(qrels, run, threshold):
    """Mean AP and nDCG, as `trec_eval -c` gives them."""
    nested = {}
    for (topic, document), grade in qrels.items():
        nested.setdefault(topic, {})[document] = grade
    graded = {topic: grades for topic, grades in nested.items() if max(grades.values()) >= 0}
    evaluator = pytrec_eval.RelevanceEvaluator(graded, {"map", "ndcg"}, relevance_level=threshold)
    found = evaluator.evaluate({topic: run[topic] for topic in run if topic in graded}).values()
    return [sum(each[name] for each in found) / len(nested) for name in ("map", "ndcg")]


def top(ranking, depth):
    return sorted(ranking, key=lambda key: (ranking[key], key), reverse=True)[:depth]


class Model:
    def __init__(self):
        self.texts, self.runs, self.withdrawn, self.log = {}, {}, set(), []
        # Each pooled pair, and why it was pooled.
        self.pool = {}
        self.excluded, self.discounted, self.opted_in = set(), set(), False
        self.overlap, self.copies_once, self.threshold = 1, True, 1
        # Pairs that have ever taken a copied grade, and earlier texts whose grades were kept.
        self.copies, self.kept = set(), set()
        # By person and pair: whether their first judgment of it came from a search.
        self.found = {}

    @property
    def active_runs(self):
        return {name: run for name, run in self.runs.items() if name not in self.withdrawn}

    def current(self, pair):
        latest = {}
        for judgment in self.log:
            if (judgment.topic, judgment.document) == pair:
                key = (
                    "adjudication"
                    if judgment.kind == "adjudication"
                    else (judgment.kind, judgment.source)
                )
                latest.pop(key, None)
                latest[key] = judgment
        return [judgment for judgment in latest.values() if judgment.grade != UNDONE]

    def counting(self, pair):
        return [
            judgment
            for judgment in self.current(pair)
            if (judgment.kind != "model" or self.opted_in)
            and not (judgment.kind == "person" and judgment.source in self.discounted)
        ]

    def is_outdated(self, judgment):
        same = judgment.text in (None, self.texts.get(judgment.document))
        return not same and (judgment.document, judgment.text) not in self.kept

    def judgments(self, pair):
        return [s for s in self.counting(pair) if s.kind != "model" and (s.grade or 0) >= 0]

    def fresh(self, pair):
        return [judgment for judgment in self.judgments(pair) if not self.is_outdated(judgment)]

    def shared(self, pair):
        """The original of an unjudged pair's text, and what people said of it."""
        topic, text = pair[0], self.texts.get(pair[1])
        if not text or self.fresh(pair) or not self.may_copy(pair):
            return None
        found = []
        for other in {(s.topic, s.document) for s in self.log if s.topic == topic}:
            known = other in self.pool or other in self.copies
            fresh = self.fresh(other)
            has_it_now = known and self.texts.get(other[1]) == text
            if any(s.made_here and (s.text == text or has_it_now) for s in fresh):
                judgment = fresh
            else:
                judgment = [s for s in self.judgments(other) if s.text == text]
            if any(s.made_here for s in judgment):
                people = [s for s in judgment if s.kind != "import"]
                found.append((all(s.grade is None for s in people), other, people))
        return min(found, key=lambda each: each[:2])[1:] if found else None

    def may_copy(self, pair):
        return pair in self.copies or (self.copies_once and pair in self.pool)

    def official(self, pair):
        """The grade, and whether it is firm: neither a model's nor for an earlier text."""
        shared = self.shared(pair)
        own = self.fresh(pair) or (shared[1] if shared else self.judgments(pair))
        is_firm = bool(self.fresh(pair) or shared)
        for kind in "adjudication", "person", "import":
            if grades := [s.grade for s in own if s.kind == kind and s.grade is not None]:
                return median_low(grades) if kind == "person" else grades[-1], is_firm
        rest = [s for s in self.counting(pair) if s not in self.judgments(pair)]
        labels = [s.grade for s in rest if s.grade >= 0] or [s.grade for s in rest]
        return (labels[-1], False) if labels else None

    def qrels(self):
        pairs = {(s.topic, s.document) for s in self.log} | self.pool.keys() | self.copies
        found = {pair: self.official(pair) for pair in pairs if pair[0] not in self.excluded}
        return {pair: each[0] for pair, each in found.items() if each}

    def outdated(self):
        return {
            pair
            for pair in self.qrels()
            if not self.official(pair)[1] and any(s.grade is not None for s in self.judgments(pair))
            if not self.fresh(pair) and not self.shared(pair)
        }

    def queue(self):
        """The pooled pairs that still wait, and the judgments that they take in all."""
        waiting, owed = set(), {}
        for pair in self.pool:
            text, shared = self.texts.get(pair[1]), self.shared(pair)
            asked, judgment = pair, self.fresh(pair)
            if shared and shared[0] in self.pool and self.texts.get(shared[0][1]) == text:
                asked, judgment = shared[0], self.fresh(shared[0])
            elif shared or (text and not judgment and self.copies_once):
                asked, judgment = (pair[0], text), shared[1] if shared else []
            kinds = [each.kind for each in judgment]
            given = kinds.count("person") + ("import" in kinds)
            missing = 0 if "adjudication" in kinds else max(self.overlap - given, 0)
            if missing and (text or all(each.grade is None for each in judgment)):
                waiting.add(pair)
                owed[asked] = missing if text else 0
        return waiting, sum(owed.values())

    def note_copies(self):
        self.copies |= {pair for pair in self.pool if self.shared(pair)}

    def pool_finds(self, finds):
        for person, *pair in finds if self.overlap > 1 else ():
            if self.found[person, *pair] and person in self.judges_of(tuple(pair)):
                self.pool.setdefault(tuple(pair), "search")

    def judges_of(self, pair):
        return {judgment.source for judgment in self.current(pair)}

    def build_pool(self, depth):
        chosen = self.tops(self.active_runs, depth)
        kept = {p: why for p, why in self.pool.items() if why != "built" or p[0] in self.excluded}
        self.pool = dict.fromkeys(chosen, "built") | kept

    def tops(self, names, depth):
        return {
            (topic, document)
            for name in names
            for topic, ranking in self.runs[name].items()
            if topic not in self.excluded
            for document in top(ranking, depth)
        }

    def replace_text(self, document, text):
        before = self.texts.get(document)
        self.texts[document] = text
        if before in (None, text):
            return
        for judgment in self.log:
            if judgment.document == document and judgment.text is None:
                judgment.text = before
        self.kept = {each for each in self.kept if each[0] != document}
        self.note_copies()
        if any(document == each.document for each in self.log) or any(
            document == pair[1] for pair in self.copies
        ):
            self.pool = dict.fromkeys(self.outdated(), "changed") | self.pool

    def keep_grades(self):
        self.kept |= {(judgment.document, judgment.text) for judgment in self.log}
        self.note_copies()
        self.pool = {pair: why for pair, why in self.pool.items() if why != "changed"}

    def respell(self, ids):
        self.found = {
            (person, topic, ids.get(key, key)): found
            for (person, topic, key), found in self.found.items()
            if key not in ids or person in self.judges_of((topic, key))
        }
        for judgment in self.log:
            judgment.document = ids.get(judgment.document, judgment.document)
        self.pool = {(topic, ids.get(key, key)): why for (topic, key), why in self.pool.items()}
        self.runs = {name: respelled(run, ids) for name, run in self.runs.items()}

    def regrade(self, grades):
        for judgment in self.log:
            judgment.grade = grades.get(judgment.grade, judgment.grade)


def respelled(run, ids):
    return {t: {ids.get(key, key): score for key, score in run[t].items()} for t in run}
