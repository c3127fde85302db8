"""A campaign's steps, and which one comes next."""

from dataclasses import dataclass

from django.urls import reverse

from assessments.judgments.sources import judges
from assessments.models import OfficialGrade
from assessments.planning.adaptive_state import budget_use, current_state
from assessments.queue.progress import summary
from campaigns.documents.stored import document_count
from campaigns.models import Campaign
from poolhouse_core.report import counted
from pooling.models import Pool
from pooling.pools.priority import pool_changes


@dataclass(frozen=True)
class ChecklistStep:
    title: str
    state: str
    done: bool
    action: str
    url: str
    # An optional step is never shown as the next one.
    optional: bool = False


def checklist(campaign: Campaign) -> list[ChecklistStep]:
    def url(name: str, *rest: str) -> str:
        return reverse(name, args=[campaign.slug, *rest])

    def upload(
        title: str, count: int, noun: str, purpose: str, optional: bool = False
    ) -> ChecklistStep:
        page = f"{noun}s"
        if count:
            return ChecklistStep(title, f"{counted(count, noun)}.", True, f"See {page}", url(page))
        return ChecklistStep(title, purpose, False, f"Upload {page}", url("upload", page), optional)

    runs = campaign.runs.filter(withdrawn=False)
    pool = Pool.objects.filter(campaign=campaign).first()
    changes = pool_changes(campaign) if pool else []
    work = summary(campaign)
    grades_so_far = OfficialGrade.objects.filter(topic__campaign=campaign, grade__gte=0)
    has_qrels = grades_so_far.exclude(basis=OfficialGrade.Basis.MODEL).exists()
    # With imported qrels and no pool, the scores need nothing more.
    scored_without_judging = has_qrels and not pool
    members = judges(campaign).count()
    grades = ", ".join(grade.name for grade in campaign.grades.filter(value__gte=0))

    if pool is None:
        pooling = "Merge the runs' top results into the pairs to judge."
    else:
        pooling = f"{counted(work.pooled, 'pair')}, {pool.description}."
        pooling = " ".join([pooling, *changes])
    if work.pooled:
        judging = f"{work.judged:,} of {counted(work.pooled, 'pair')} judged."
        if work.model_only:
            judging += f" Pairs with only a model's label: {work.model_only:,}."
        if work.held_back:
            judging += f" No text is stored for {counted(work.held_back, 'pair')}."
    else:
        judging = "The qrels were imported." if has_qrels else "Judge here, or upload qrels."
    waits_for_text = work.held_back and not work.left
    adaptive = current_state(campaign)
    to_come = (
        work.left
        + work.held_back
        + work.copies
        + (budget_use(adaptive).all_to_come if adaptive else 0)
    )
    topics = upload(
        "Add topics",
        campaign.topics.count(),
        "topic",
        "The information needs that documents are judged against.",
    )
    blank = {"title": "", "description": "", "narrative": "", "excluded_because": ""}
    if without_text := campaign.topics.filter(**blank).count():
        state = f"{topics.state} Topics with only an id: {without_text:,}."
        topics = ChecklistStep(
            topics.title,
            state,
            False,
            "Upload topics",
            url("upload", "topics"),
            scored_without_judging,
        )
    return [
        topics,
        upload(
            "Add documents",
            document_count(campaign),
            "document",
            "The text that assessors read.",
            optional=has_qrels and not work.held_back,
        ),
        upload("Add runs", runs.count(), "run", "Each system's results, or a built-in baseline."),
        ChecklistStep(
            "Set the scale",
            f"{grades}. Relevant from grade {campaign.threshold}.",
            campaign.grades_named,
            "Edit the scale",
            url("scale"),
            optional=True,
        ),
        ChecklistStep(
            "Build the pool",
            pooling,
            bool(pool) and not changes,
            "See the pool" if pool and not changes else "Choose a depth",
            url("pool"),
            optional=scored_without_judging,
        ),
        ChecklistStep(
            "Invite assessors",
            f"{members:,} people can judge." if members > 1 else "Send a link, or judge alone.",
            members > 1,
            "Invite",
            url("people"),
            optional=True,
        ),
        ChecklistStep(
            "Judge",
            judging,
            has_qrels and not to_come and not changes,
            "Upload documents" if waits_for_text else "Start judging",
            url("upload", "documents") if waits_for_text else url("desk"),
        ),
        ChecklistStep(
            "Publish",
            "The leaderboard is public." if campaign.scores_public else "Scores are private.",
            campaign.scores_public,
            "Change" if campaign.scores_public else "Publish",
            url("publishing"),
        ),
    ]


def next_step(steps: list[ChecklistStep]) -> ChecklistStep | None:
    return next((step for step in steps if not step.done and not step.optional), None)
