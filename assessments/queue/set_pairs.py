"""Setting the pairs of the training round, and the hidden check items."""

from collections.abc import Mapping
from itertools import chain, zip_longest

import polars as pl

from assessments.desk import claims
from assessments.models import Claim, Judgment, OfficialGrade, SetPair
from assessments.queue.state import plan_of, turn_of
from campaigns.documents.stored import text_digests
from campaigns.models import Campaign, Topic
from campaigns.storage.database import writing
from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.problems import Findings, quoted
from poolhouse_core.formats.qrels import read_qrels
from poolhouse_core.refusal import Refusal

TRAINING, CHECK = Judgment.Purpose.TRAINING.value, Judgment.Purpose.CHECK.value
MAX_PAIRS = {TRAINING: 1000, CHECK: 20_000}
TRUSTED = [OfficialGrade.Basis.IMPORT, OfficialGrade.Basis.ADJUDICATION]

Grades = Mapping[tuple[Topic, str], int | None]


def import_set_pairs(*, campaign: Campaign, purpose: str, file: InputFile) -> int:
    """Add the pairs of a qrels file, with its grades as the known ones. Returns how many."""
    frame = read_qrels(file).frame
    topics = {topic.key: topic for topic in campaign.topics.all()}
    scale = list(campaign.grades.filter(value__gte=0).values_list("value", flat=True))
    findings = Findings(file)
    findings.add(
        frame,
        ~pl.col("topic").is_in(list(topics)),
        lambda row: f"The campaign has no topic {quoted(row['topic'])}.",
        "Write its id exactly as the campaign does.",
    )
    findings.add(
        frame,
        ~pl.col("grade").is_in(scale),
        lambda row: f"Grade {row['grade']} is not one that assessors can give.",
        f"Choose from {', '.join(map(str, scale))}.",
    )
    findings.add(
        frame,
        ~pl.col("document").is_in(_readable(campaign, frame["document"].to_list())),
        lambda row: f"The campaign has no text for document {quoted(row['document'])}.",
        "Upload the document first.",
    )
    findings.refuse()
    rows = frame.select("topic", "document", "grade").iter_rows()
    return _add(campaign, purpose, {(topics[key], document): g for key, document, g in rows})


def draw_set_pairs(
    *, campaign: Campaign, purpose: str, each: int, topics: int | None = None
) -> int:
    """Add `each` random pairs to every topic, or to `topics` of them. Returns how many in all."""
    taken = set(campaign.set_pairs.filter(purpose=purpose).values_list("topic", "document"))
    drawn: dict[tuple[Topic, str], int | None] = {}
    served = 0
    for topic in campaign.topics.filter(excluded_because=""):
        if served == topics or len(drawn) > MAX_PAIRS[purpose]:
            break
        candidates = _candidates(campaign, topic, purpose)
        chosen = [pair for pair in candidates if (topic.pk, pair[0]) not in taken][:each]
        drawn |= {(topic, document): grade for document, grade in chosen}
        served += bool(chosen)
    if not drawn and purpose == CHECK:
        raise Refusal(
            "There is no further pair with text and an imported or adjudicated grade. "
            "Upload check items as qrels instead."
        )
    if not drawn:
        raise Refusal("There is no further pooled pair with text. Build the pool, and upload text.")
    return _add(campaign, purpose, drawn)


def remove_set_pairs(*, campaign: Campaign, purpose: str) -> None:
    """The judgments made of them stay, outside the qrels."""
    with writing(campaign):
        campaign.set_pairs.filter(purpose=purpose).delete()
        # A check item that is already claimed stays so: without its claim it would count as real.
        if purpose == TRAINING:
            claimed = Claim.objects.filter(source__campaign=campaign, purpose=TRAINING)
            claims.release(campaign, claimed)


def _candidates(campaign: Campaign, topic: Topic, purpose: str) -> list[tuple[str, int | None]]:
    """In random order, taking relevant and other pairs by turns where grades are known."""
    trusted = topic.official_grades.filter(basis__in=TRUSTED, grade__gte=0)
    grades = dict(trusted.values_list("document", "grade"))
    pooled = topic.queue_items.values_list("document", flat=True)
    documents = _readable(campaign, list(grades if purpose == CHECK else pooled))
    # Another seed than the desk's, or the chosen pairs would all come first there.
    documents.sort(key=lambda document: turn_of(campaign.seed + 1, topic.key, document))
    relevant = [each for each in documents if grades.get(each, -1) >= campaign.threshold]
    others = [each for each in documents if grades.get(each, -1) < campaign.threshold]
    return [(each, grades.get(each)) for each in chain(*zip_longest(relevant, others)) if each]


def _readable(campaign: Campaign, documents: list[str]) -> list[str]:
    if plan_of(campaign).queue_without_text:
        return documents
    return list(text_digests(campaign, documents))


def _add(campaign: Campaign, purpose: str, grades: Grades) -> int:
    with writing(campaign):
        SetPair.objects.bulk_create(
            (
                SetPair(
                    campaign=campaign,
                    topic=topic,
                    document=document,
                    purpose=purpose,
                    grade=grade,
                    turn=turn_of(campaign.seed, topic.key, document),
                )
                for (topic, document), grade in list(grades.items())[: MAX_PAIRS[purpose] + 1]
            ),
            update_conflicts=True,
            update_fields=["grade"],
            unique_fields=["topic", "document", "purpose"],
        )
        if campaign.set_pairs.filter(purpose=purpose).count() > MAX_PAIRS[purpose]:
            raise Refusal(
                f"A campaign holds at most {MAX_PAIRS[purpose]:,} {purpose} items. Add fewer."
            )
    return len(grades)
