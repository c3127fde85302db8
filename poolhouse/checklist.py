"""A campaign's steps, and which one comes next."""

from dataclasses import dataclass

from django.urls import reverse

from assessments.models import OfficialGrade
from assessments.people import judges
from assessments.progress import summary
from campaigns.documents import document_count
from campaigns.models import Campaign
from campaigns.report import counted
from pooling.models import Pool
from pooling.priority import late_runs


@dataclass(frozen=True)
class Step:
    title: str
    state: str
    done: bool
    action: str
    url: str
    # An optional step is never shown as the next one.
    optional: bool = False


def checklist(campaign: Campaign) -> list[Step]:
    def url(name: str, *rest: str) -> str:
        return reverse(name, args=[campaign.slug, *rest])

    def upload(title: str, count: int, noun: str, purpose: str, optional: bool = False) -> Step:
        page = f"{noun}s"
        if count:
            return Step(title, f"{counted(count, noun)}.", True, f"See {page}", url(page))
        return Step(title, purpose, False, f"Upload {page}", url("upload", page), optional)

    runs = campaign.runs.filter(withdrawn=False)
    pool = Pool.objects.filter(campaign=campaign).first()
    late = len(late_runs(campaign)) if pool else 0
    work = summary(campaign)
    has_qrels = OfficialGrade.objects.filter(topic__campaign=campaign).exists()
    # With imported qrels and no pool, the scores need nothing more.
    scored_without_judging = has_qrels and not pool
    members = judges(campaign).count()
    grades = ", ".join(grade.name for grade in campaign.grades.filter(value__gte=0))

    if pool is None:
        pooling = "Merge the runs' top results into the pairs to judge."
    else:
        pooling = f"{counted(work.pooled, 'pair')}, {pool.description}."
        pooling += f" {counted(late, 'run')} came or changed since it was built." * bool(late)
    if work.pooled:
        judging = f"{work.judged:,} of {counted(work.pooled, 'pair')} judged."
        judging += f" Only a model has labelled {work.model_only:,} more." * bool(work.model_only)
        judging += f" No text is stored for {counted(work.held_back, 'pair')}." * bool(
            work.held_back
        )
    else:
        judging = "The qrels were imported." if has_qrels else "Judge here, or upload qrels."
    waits_for_text = work.held_back and not work.left
    return [
        upload(
            "Add topics", campaign.topics.count(), "topic", "The information needs to judge by."
        ),
        upload(
            "Add documents",
            document_count(campaign),
            "document",
            "The text that assessors read.",
            optional=has_qrels and not work.held_back,
        ),
        upload("Add runs", runs.count(), "run", "Each system's results, or a built-in baseline."),
        Step(
            "Set the scale",
            f"{grades}. Relevant from grade {campaign.threshold}.",
            campaign.grades_named,
            "Edit the scale",
            url("scale"),
            optional=True,
        ),
        Step(
            "Build the pool",
            pooling,
            bool(pool) and not late,
            "See the pool" if pool and not late else "Choose a depth",
            url("pool"),
            optional=scored_without_judging,
        ),
        Step(
            "Invite assessors",
            f"{members:,} people can judge." if members > 1 else "Send a link, or judge alone.",
            members > 1,
            "Invite",
            url("people"),
            optional=True,
        ),
        Step(
            "Judge",
            judging,
            has_qrels and not work.left and not work.held_back,
            "Upload documents" if waits_for_text else "Start judging",
            url("upload", "documents") if waits_for_text else url("desk"),
        ),
        Step(
            "Publish",
            "The leaderboard is public." if campaign.scores_public else "Scores are private.",
            campaign.scores_public,
            "Change" if campaign.scores_public else "Publish",
            url("publishing"),
        ),
    ]


def next_step(steps: list[Step]) -> Step | None:
    return next((step for step in steps if not step.done and not step.optional), None)
