"""Whatever is done to a campaign, in any order, it agrees with `model`, and no release changes.

Each action that touches grades, ids, documents, the scale, pools or releases is a method of
`History`. STATEFUL_SEEDS=200 makes a long run.
"""

import csv
import json
import os
import random
import zipfile
from io import BytesIO

import pytest

from assessments.desk.search import judge_find
from assessments.desk.session import DeskPair, start_session
from assessments.ids.answer import review_ids
from assessments.judgments.adjudicate import adjudicate
from assessments.judgments.changed_texts import keep_grades, outdated_grades
from assessments.judgments.manage_sources import discount_person, opt_model, withdraw_source
from assessments.judgments.record import PageVersion, judge, undo
from assessments.judgments.rescale import change_scale
from assessments.labelling.label import label_pairs
from assessments.models import QueueItem, Source
from assessments.planning.pool import make_pool
from assessments.planning.sample import take_sample
from assessments.queue.assignments import free_pairs
from assessments.queue.plan import set_plan
from assessments.queue.progress import summary
from campaigns.connections.managing import save_connection
from campaigns.documents.fields import choose_fields
from campaigns.documents.stored import stored_documents
from campaigns.models import Role
from campaigns.scale import ScaleStep
from campaigns.storage.database import writing
from evaluation.deciding.batches import draw_sample, drawn_pairs
from evaluation.deciding.decision import decide
from evaluation.deciding.question import Question
from evaluation.leaderboard.topics import exclude_topic, restore_topic
from evaluation.releases.store import make_release
from evaluation.scores.context import as_organizer
from evaluation.scores.queue_unjudged import queue_unjudged
from poolhouse.exports import ExportOptions, export
from poolhouse.importing.parts import import_part
from pooling.runs.editing import update_run
from tests.assessments.judging import Desk
from tests.assessments.labelling.chats import completion
from tests.cast import account
from tests.samples import add_topics, file
from tests.stand_ins import StandIn
from tests.stateful.model import UNDONE, Model, ModelJudgment, respelled, scores

SEEDS, STEPS = int(os.environ.get("STATEFUL_SEEDS", 4)), 70
TOPICS = ["1", "2"]
LETTERS, NUMBERS = ["a", "b", "c", "d", "e"], ["9", "10", "11"]
# Tied documents change places when their ids are padded.
PADDED = {number: number.zfill(4) for number in NUMBERS}
TEXTS = ["Access denied", "Access denied", "A river", "A lake"]
NAMES = "No", "Partly", "Fully"


class History:
    def __init__(self, campaign, seed):
        self.campaign, self.chance, self.model = campaign, random.Random(seed), Model()
        self.people = [account(f"assessor-{n}", campaign, Role.ASSESSOR) for n in range(3)]
        self.organizers = [account(f"organizer-{n}", campaign, Role.ORGANIZER) for n in range(2)]
        self.ids, self.scale, self.releases = {}, [0, 1, 2], {}
        add_topics(campaign, *TOPICS)
        self.topics = {topic.key: topic for topic in campaign.topics.all()}
        self._save_scale({})
        choose_fields(campaign=campaign, volatile=["price"])
        self._store({key: self.chance.choice(TEXTS) for key in LETTERS[:-1]})
        self.add_run()
        self.build_pool()

    def add_run(self):
        name = f"run{len(self.model.runs)}"
        spelling = self.chance.choice([{}, self.ids])
        run = {
            topic: {
                key: self.chance.randrange(3) for key in [*NUMBERS, *self.chance.sample(LETTERS, 4)]
            }
            for topic in (
                TOPICS if name == "run0" else self.chance.sample(TOPICS, self.chance.randint(1, 2))
            )
        }
        lines = (
            f"{topic} Q0 {key} 0 {score} {name}\n"
            for topic, ranking in respelled(run, spelling).items()
            for key, score in ranking.items()
        )
        self._import("runs", f"{name}.txt", "".join(lines))
        self.model.runs[name] = respelled(run, self.ids)

    def withdraw_or_restore_run(self):
        if names := list(self.model.runs)[1:]:
            name = self.chance.choice(names)
            self.model.withdrawn ^= {name}
            update_run(
                run=self.campaign.runs.get(name=name), withdrawn=name in self.model.withdrawn
            )
            review_ids(self.campaign)

    def build_pool(self):
        make_pool(campaign=self.campaign, depth=(depth := self.chance.randint(1, 6)))
        self.model.build_pool(depth)

    def draw_sample(self):
        take_sample(campaign=self.campaign, strata="2:100%, 4:100%", seed=1)
        self.model.build_pool(4)

    def queue_unjudged(self):
        name, model = self.chance.choice(list(self.model.active_runs)), self.model
        queue_unjudged(
            campaign=self.campaign, run_ids=[self.campaign.runs.get(name=name).pk], depth=3
        )
        unjudged = {p for p in model.tops([name], 3) if not (model.official(p) or (0, False))[1]}
        model.pool = dict.fromkeys(unjudged, "queued") | model.pool

    def draw_for_a_decision(self):
        if len(self.model.active_runs) < 2:
            return
        names, model = self.chance.sample(list(self.model.active_runs), 2), self.model
        run_ids = [self.campaign.runs.get(name=name).pk for name in names]
        question = Question.of(self.campaign, run_ids, "DCG@3")
        before = set(drawn_pairs(question).rows)
        size = decide(question).judgments + self.chance.randint(1, 4)
        queued = draw_sample(question=question, judgments=size)
        new = {row[:2] for row in drawn_pairs(question).rows if row[-1] is None}
        new -= {row[:2] for row in before}
        assert len(new) == queued
        assert new <= set(model.tops(names, 3))
        model.pool |= dict.fromkeys(new, "decision")

    def judge(self):
        user, (topic, key) = self.chance.choice(self.people), self._pair()
        grade = self.chance.choice([*self.scale, *self.scale, None])
        asked = {"topic_id": self.topics[topic].pk, "document": key, "grade": grade}
        judge(campaign=self.campaign, user=user, note="Unclear", **asked)
        self._said(user.username, "person", topic, key, grade)

    def judge_a_search_result(self):
        user, (topic, key) = self.chance.choice(self.people), self._pair()
        if key in self.model.texts:
            judge_find(user=user, topic=self.topics[topic], document=key, grade=self.scale[1])
            self._said(user.username, "person", topic, key, self.scale[1], found=True)

    def judge_at_the_desk(self):
        desk = Desk(self.campaign, user := self.chance.choice(self.people))
        if not desk.batch:
            desk.send()
        if desk.batch:
            topic = desk.pairs[desk.tokens[0]].get("data-topic-key")
            assert (topic, desk.batch[0]) in self.model.queue()[0]
            key = desk.press(grade := self.chance.choice(self.scale))
            self._said(user.username, "person", topic, key, grade)
        free_pairs(campaign=self.campaign, user=user)

    def undo(self):
        mine = [s for s in self.model.log if s.made_here and s.kind == "person"]
        if mine and (judgment := self.chance.choice(mine)) in self.model.current(
            (judgment.topic, judgment.document)
        ):
            [user] = (each for each in self.people if each.username == judgment.source)
            with writing(self.campaign):
                pair = DeskPair(self.topics[judgment.topic].pk, judgment.document)
                undo(start_session(self.campaign, user), pair)
            free_pairs(campaign=self.campaign, user=user)
            self._said(judgment.source, "person", judgment.topic, judgment.document, UNDONE)

    def adjudicate_or_withdraw(self):
        current = [s for s in self.model.log if s in self.model.current((s.topic, s.document))]
        if current:
            judgment = self.chance.choice(
                [s for s in current if s.kind == "adjudication"] * 5 + current
            )
            user, grade = (
                self.chance.choice(self.organizers),
                self.chance.choice([*self.scale, None, None]),
            )
            adjudicate(
                user=user,
                topic=self.topics[judgment.topic],
                document=judgment.document,
                grade=grade,
            )
            self._said(
                "",
                "adjudication",
                judgment.topic,
                judgment.document,
                UNDONE if grade is None else grade,
            )

    def import_grades(self):
        kind, name = self.chance.choice(
            [
                ("import", "first.txt"),
                ("import", "second.txt"),
                ("person", "outside"),
                ("model", "labeller"),
            ]
        )
        grades = {self._pair(): self.chance.choice([*self.scale, -1]) for _ in range(3)}
        back = self.chance.choice([{}, {new: old for old, new in self.ids.items()}])
        text = "".join(
            f"{t} 0 {back.get(key, key)} {grade}\n" for (t, key), grade in grades.items()
        )
        source = {"person": {"assessor": name}, "model": {"model": name}}.get(kind, {})
        self._import("qrels", name, text, **source)
        self._opt_models()
        for pair, grade in grades.items():
            earlier = [s.grade for s in self.model.current(pair) if s.source == name]
            if earlier != [grade] and not (grade < 0 and earlier):
                self.model.log.append(ModelJudgment(name, kind, *pair, grade))

    def withdraw_import(self):
        if names := list(self.campaign.sources.filter(user=None).order_by("name")):
            source = self.chance.choice(names)
            withdraw_source(campaign=self.campaign, source_id=source.pk)
            theirs = [judgment for judgment in self.model.log if judgment.source == source.name]
            self.model.log += [
                ModelJudgment(s.source, s.kind, s.topic, s.document, UNDONE) for s in theirs
            ]

    def label_with_a_model(self):
        model, grade = self.model, self.chance.choice(self.scale)
        pairs = [
            (t, key) for t, key in model.pool if t not in model.excluded and key in model.texts
        ]
        if not pairs:
            return
        name = f"chat-{self.campaign.sources.count()}"
        with StandIn(lambda request: completion({"grade": grade})) as server:
            save_connection(name="llm", kind="chat", url=server.url, calls_at_once=2)
            label_pairs(campaign=self._reloaded(), connection="llm", model=name)
        model.log += [ModelJudgment(name, "model", *pair, grade) for pair in pairs]
        self._opt_models()

    def opt_models_in_or_out(self):
        self.model.opted_in ^= True
        self._opt_models()

    def _opt_models(self):
        opted_in = self.model.opted_in
        for source in self.campaign.sources.filter(kind=Source.Kind.MODEL, opted_in=not opted_in):
            opt_model(campaign=self.campaign, name=source.name, opted_in=opted_in)

    def discount_or_count_again(self):
        people = sorted(
            {judgment.source for judgment in self.model.log if judgment.kind == "person"}
        )
        if people:
            self.model.discounted ^= {name := self.chance.choice(people)}
            discount_person(
                campaign=self.campaign, name=name, discounted=name in self.model.discounted
            )

    def replace_text(self):
        self._store({self.chance.choice([*LETTERS, *self.ids.values()]): self.chance.choice(TEXTS)})

    def refresh_prices(self):
        price = str(self.chance.randrange(100))
        texts = self.model.texts
        lines = (json.dumps({"id": key, "text": texts[key], "price": price}) for key in texts)
        self._import("documents", "documents.jsonl", "\n".join(lines), replace=True)
        assert {each.titled_fields["price"] for each in stored_documents(self.campaign)} == {price}

    def keep_grades(self):
        keep_grades(campaign=self.campaign)
        self.model.keep_grades()

    def map_ids(self):
        if not self.ids and self.chance.random() < 0.5:
            self.ids = PADDED
            self.model.respell(PADDED)
            self._store({key: self.chance.choice(TEXTS) for key in PADDED.values()})

    def renumber_scale(self):
        before, self.scale = self.scale, [0, *sorted(self.chance.sample(range(1, 5), 2))]
        self.model.threshold = self.chance.choice(self.scale[1:])
        self._save_scale(moves := dict(zip(before, self.scale, strict=True)))
        self.model.regrade(moves)

    def judge_on_a_stale_page(self):
        shown, place = PageVersion(self._reloaded().revision), self.chance.randrange(3)
        user, (topic, key), grade = self.chance.choice(self.people), self._pair(), self.scale[place]
        self.renumber_scale()
        asked = {"topic_id": self.topics[topic].pk, "document": key, "grade": grade}
        judge(campaign=self.campaign, user=user, shown=shown, **asked)
        self._said(user.username, "person", topic, key, self.scale[place])

    def change_plan(self):
        before, self.model.overlap = self.model.overlap, self.chance.randint(1, 2)
        self.model.copies_once = self.chance.random() < 0.8
        set_plan(
            campaign=self.campaign,
            overlap=self.model.overlap,
            judge_copies_once=self.model.copies_once,
        )
        self.model.note_copies()
        self.model.pool_finds(self.model.found if before == 1 else ())

    def exclude_or_restore_topic(self):
        self.model.excluded ^= {"2"}
        if self.model.excluded:
            exclude_topic(campaign=self.campaign, key="2", reason="Unclear")
        else:
            restore_topic(campaign=self.campaign, key="2")

    def release(self):
        if (qrels := self.model.qrels()) and len(self.releases) < 3:
            name = make_release(campaign=self.campaign, name=f"v{len(self.releases)}").name
            back = {} if self.ids else {new: old for old, new in PADDED.items()}
            self.releases[name] = qrels, self.model.threshold, back, {}

    def check(self):
        model = self.model
        model.note_copies()
        assert self._qrels() == model.qrels()
        rows = QueueItem.objects.filter(topic__campaign=self.campaign)
        states = {
            (t, key): state for t, key, state in rows.values_list("topic__key", "document", "state")
        }
        assert states.keys() == model.pool.keys()
        waiting = {pair for pair, state in states.items() if state not in ("judged", "unjudgeable")}
        assert (waiting, sum(rows.values_list("owed", flat=True))) == model.queue()
        assert summary(self.campaign).pooled == sum(t not in model.excluded for t, _ in model.pool)
        outdated = outdated_grades(self.campaign).values_list("topic__key", "document")
        assert set(outdated) == model.outdated()
        self._check_scores("", model.qrels(), model.threshold, {})
        for name, (qrels, threshold, back, seen) in self.releases.items():
            assert self._qrels(name) == qrels
            read = self._check_scores(name, qrels, threshold, back) | self._archive(name, qrels)
            assert read == {key: seen.setdefault(key, value) for key, value in read.items()}

    def _check_scores(self, release, qrels, threshold, ids):
        """Returns what the leaderboard says of each run alone."""
        options = ExportOptions(release=release, measures=["AP", "nDCG"], details=True)
        rows = list(csv.DictReader(self._export("leaderboard", options).splitlines()))
        assert {row["run"] for row in rows} == self.model.active_runs.keys()
        for row in rows if qrels else ():
            expected = scores(qrels, respelled(self.model.runs[row["run"]], ids), threshold)
            assert [float(row["AP"]), float(row["nDCG"])] == pytest.approx(expected)
        return {
            row["run"]: [row[key] for key in ("pooled", "AP judged", "provisional")] for row in rows
        }

    def _archive(self, release, qrels):
        """The judged documents' texts, where stored."""
        chunks = export(
            as_organizer(self.campaign), "collection", ExportOptions(release=release)
        ).chunks
        archive = zipfile.ZipFile(BytesIO(b"".join(chunks)))
        files = {name.split("/", 1)[1]: archive.read(name).decode() for name in archive.namelist()}
        corpus = {
            row["_id"]: row["text"] for row in map(json.loads, files["corpus.jsonl"].splitlines())
        }
        judged = {key for _, key in qrels}
        assert {
            key for key in judged if self.ids.get(key, key) in self.model.texts
        } <= corpus.keys()
        grades = files["README.txt"].partition("Grades:")[2]
        return {("text", key): corpus[key] for key in judged & corpus.keys()} | {"grades": grades}

    def _qrels(self, release=""):
        lines = map(str.split, self._export("qrels", ExportOptions(release=release)).splitlines())
        return {(topic, key): int(grade) for topic, _, key, grade in lines}

    def _export(self, what, options):
        return "".join(export(as_organizer(self._reloaded()), what, options).chunks)

    def _reloaded(self):
        self.campaign.refresh_from_db()
        return self.campaign

    def _pair(self):
        key = self.chance.choice([*LETTERS, *NUMBERS])
        return self.chance.choice(TOPICS), self.ids.get(key, key)

    def _said(self, source, kind, topic, key, grade, found=False):
        self.model.log.append(
            ModelJudgment(source, kind, topic, key, grade, self.model.texts.get(key), True)
        )
        if kind == "person":
            self.model.found.setdefault((source, topic, key), found)
            self.model.pool_finds([(source, topic, key)])

    def _import(self, what, name, text, **settings):
        files = [file(name, text)]
        import_part(campaign=self.campaign, what=what, files=files, ids="map", **settings)

    def _store(self, texts):
        lines = (json.dumps({"id": key, "text": text}) + "\n" for key, text in texts.items())
        self._import("documents", "documents.jsonl", "".join(lines), replace=True)
        for key, text in texts.items():
            self.model.replace_text(key, text)

    def _save_scale(self, regrade):
        steps = [ScaleStep(-1, "Unjudged"), *map(ScaleStep, self.scale, NAMES)]
        change_scale(
            campaign=self.campaign, steps=steps, threshold=self.model.threshold, regrade=regrade
        )


ACTIONS = [name for name in vars(History) if not name.startswith("_") and name != "check"]
FREQUENT = [
    "judge",
    "judge_at_the_desk",
    "import_grades",
    "replace_text",
    "adjudicate_or_withdraw",
]


@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_random_history(campaign, settings, seed):
    settings.REQUESTS_A_MINUTE = 10**6
    history = History(campaign, seed)
    actions = [*ACTIONS, *history.chance.choices(ACTIONS + FREQUENT * 2, k=STEPS - len(ACTIONS))]
    history.chance.shuffle(actions)
    for action in actions:
        print(action)
        getattr(history, action)()
        history.check()
    assert history.model.log
