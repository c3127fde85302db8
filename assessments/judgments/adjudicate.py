"""An organizer's adjudication of a pair, which outranks every other grade."""

from assessments.judgments.changed_texts import judged_digest
from assessments.judgments.derive import derive_pairs
from assessments.judgments.latest import current
from assessments.judgments.record import UP_TO_DATE, PageVersion
from assessments.judgments.rescale import as_graded_now
from assessments.judgments.sources import source_of
from assessments.models import Judgment
from campaigns.documents.stored import text_digests
from campaigns.models import Campaign, Topic, User
from campaigns.storage.database import writing
from poolhouse_core.refusal import Refusal

MAX_NOTE = 2000


def adjudicate(
    *,
    user: User,
    topic: Topic,
    document: str,
    grade: int | None,
    note: str = "",
    seen: int | None = None,
    shown: PageVersion = UP_TO_DATE,
) -> None:
    """A grade of None withdraws the adjudication. Sending the same one again adds nothing.

    `seen` is the id of the pair's newest judgment that the adjudicator was shown.
    """
    campaign = topic.campaign
    if len(note) > MAX_NOTE or "\0" in note:
        raise Refusal(f"A note holds plain text of at most {MAX_NOTE:,} characters.")
    history = topic.judgments.filter(document=document)
    with writing(campaign):
        if grade is not None and shown.revision is not None:
            grade = as_graded_now(campaign, grade, shown.revision)
        stored = text_digests(campaign, [document]).get(document, "")
        digest = judged_digest(campaign, document, stored, shown.digest)
        if grade is not None and not campaign.grades.filter(value=grade, value__gte=0).exists():
            raise Refusal(f"Grade {grade} cannot be given in this campaign. Choose another.")
        if not history.exists():
            raise Refusal("Nobody has judged this document for this topic. Judge it at the desk.")
        source = source_of(campaign, user)
        last = current(history.filter(purpose=Judgment.Purpose.ADJUDICATION)).first()
        if grade is None and not last:
            return
        if last and (last.source, last.grade, last.note, last.digest) == (
            source,
            grade,
            note,
            digest,
        ):
            return
        if last and seen is not None and last.pk > seen and last.source_id != source.pk:
            raise Refusal(
                f"{last.source} adjudicated this pair while you were reading it, so your grade "
                "was not saved. Read theirs, and choose again to replace it."
            )
        topic.judgments.create(
            document=document,
            source=source,
            purpose=Judgment.Purpose.ADJUDICATION,
            verdict=Judgment.Verdict.UNDONE if grade is None else Judgment.Verdict.GRADED,
            grade=grade,
            note=note,
            made_here=True,
            digest=digest,
        )
        derive_pairs(campaign, topic.pk, [document])


def last_adjudication_by(campaign: Campaign, user: User) -> tuple[int, str] | None:
    """Its topic's primary key, and its document."""
    adjudications = Judgment.objects.filter(
        source__campaign=campaign,
        source__user=user,
        purpose=Judgment.Purpose.ADJUDICATION,
        copied_from="",
    )
    return adjudications.order_by("pk").values_list("topic", "document").last()
