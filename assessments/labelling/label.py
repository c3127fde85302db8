"""Labelling pairs with a model. Each label is stored as it arrives, so none is paid for twice."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import polars as pl
from django.utils import timezone

from assessments.judgments.bulk import record_grades
from assessments.judgments.derive import derive_pairs
from assessments.judgments.latest import current
from assessments.judgments.sources import find_source
from assessments.labelling.chat import Answer, Chat
from assessments.labelling.plan import LabelPlan, find_labeller, plan_labelling
from assessments.labelling.prompt import Prompt
from assessments.labelling.settings import LabelSettings
from assessments.models import Judgment, Label, Labeller, Source
from campaigns.jobs.running import draft_job, start_job
from campaigns.models import Campaign, Job, User
from campaigns.storage.database import writing
from poolhouse_core.refusal import Refusal
from poolhouse_core.report import Outcome, Progress, Report, counted, unwatched

CALL_FIELDS = ["digest", "failure", "cut", "prompt_tokens", "completion_tokens"]


def start_labelling(
    *,
    campaign: Campaign,
    user: User | None,
    settings: LabelSettings,
    next_url: str = "",
    version: str = "",
) -> Job:
    job = draft_job(
        campaign=campaign,
        user=user,
        title=f"Label with {settings.model}",
        action=label_pairs,
        arguments=asdict(settings) | {"version": version},
        next_url=next_url,
    )
    return start_job(job)


def label_automatically(campaign: Campaign) -> None:
    """Call it after runs, texts or ids have changed, and outside any transaction."""
    for labeller in Labeller.objects.filter(source__campaign=campaign, settings__automatic=True):
        waiting = campaign.jobs.filter(action="label", state=Job.State.WAITING)
        if not waiting.filter(arguments__version=labeller.version).exists():
            settings = LabelSettings(**labeller.settings)
            start_labelling(
                campaign=campaign, user=None, settings=settings, version=labeller.version
            )


def last_settings(campaign: Campaign, model: str = "") -> dict[str, Any]:
    """Those with which this model, or any, last labelled."""
    labellers = Labeller.objects.filter(source__campaign=campaign).order_by("used")
    last = (labellers.filter(model=model) if model else labellers).last()
    return dict(last.settings) if last else {}


def label_pairs(
    *, campaign: Campaign, version: str = "", progress: Progress = unwatched, **settings: Any
) -> Report:
    """`settings` are those of LabelSettings. A `version` is the only prompt that may be used."""
    progress("Finding the pairs")
    plan = plan_labelling(campaign, LabelSettings(**settings))
    if version and not last_settings(campaign, plan.settings.model).get("automatic"):
        return Report("Automatic labelling was turned off meanwhile.")
    if version not in ("", plan.prompt.version):
        raise Refusal(
            "The guidelines or the scale have changed, so every pair would be labelled again. "
            "Start that yourself, under Progress or with `poolhouse label`."
        )
    labeller, notes = _labeller(plan)
    tally: Counter[str] = Counter()
    failures: Counter[str] = Counter()

    def report() -> None:
        done, size = tally["labels"] + failures.total(), len(plan.pairs)
        progress(f"Asked about {done:,} of {counted(size, 'pair')}", done / size)

    chat = Chat(plan.connection, plan.settings.model, plan.prompt)
    for answers in chat.answers(campaign, plan.pairs, report):
        _store(plan, labeller, answers)
        for answer in answers:
            failures.update([answer.failure] * bool(answer.failure))
            tally.update(labels=not answer.failure, cut=answer.cut)
            tally["tokens"] += (answer.prompt_tokens or 0) + (answer.completion_tokens or 0)
        report()
    return _report(plan, labeller, tally, failures, notes)


def _labeller(plan: LabelPlan) -> tuple[Labeller, list[str]]:
    """The source with the model's name is always that of its latest prompt."""
    campaign, model, prompt, notes = plan.campaign, plan.settings.model, plan.prompt, []
    with writing(campaign):
        labeller = find_labeller(campaign, model, prompt.version)
        holder = find_source(campaign, Source.Kind.MODEL, model)
        if holder and not (labeller and labeller.source == holder):
            notes.append(_set_aside(holder))
        if not labeller:
            source = campaign.sources.create(kind=Source.Kind.MODEL, name=model)
            labeller = Labeller(
                source=source, model=model, prompt=prompt.text, version=prompt.version
            )
        Source.objects.filter(pk=labeller.source_id).update(name=model)
        labeller.settings, labeller.used = asdict(plan.settings), timezone.now()
        labeller.save()
    return labeller, notes


def _set_aside(source: Source) -> str:
    earlier = Labeller.objects.filter(source=source).first()
    source.name += f" (prompt {earlier.version})" if earlier else f" (import {source.pk})"
    source.save(update_fields=["name"])
    if earlier:
        earlier.stop_automatic()
    now = (
        f"{source}, and stay opted in until you opt the model in or out"
        if source.opted_in
        else source.name
    )
    return f"Labels from different prompts are never mixed. The earlier ones are now {now}."


def _store(plan: LabelPlan, labeller: Labeller, answers: Sequence[Answer]) -> None:
    campaign = plan.campaign
    labels = [
        Label(
            labeller=labeller,
            topic=each.topic,
            document=each.document,
            digest=plan.digests[each.topic.pk, each.document],
            **{name: getattr(each, name) for name in CALL_FIELDS[1:]},
        )
        for each in answers
    ]
    rows = [(each.topic.pk, each.document, each.grade, each.reason) for each in answers]
    schema = {"topic": pl.Int64, "document": pl.String, "grade": pl.Int32, "note": pl.String}
    grades = pl.DataFrame(rows, pl.Schema(schema), orient="row")
    with writing(campaign):
        campaign.refresh_from_db(fields=["guidelines"])
        if Prompt(campaign, plan.settings).version != plan.prompt.version:
            raise Refusal("The guidelines or the scale changed meanwhile. Start again.")
        source = Source.objects.get(pk=labeller.source_id)
        record_grades(source, grades.drop_nulls("grade"))
        # A pair that has changed must not keep the label of what it said before.
        stale = [row for row in rows if row[2] is None and _has_label(source, *row[:2])]
        record_grades(
            source, pl.DataFrame(stale, grades.schema, orient="row"), Judgment.Verdict.UNDONE
        )
        key = ["labeller", "topic", "document"]
        Label.objects.bulk_create(
            labels, update_conflicts=True, update_fields=CALL_FIELDS, unique_fields=key
        )
        by_topic = defaultdict(list)
        for topic_id, document, *_ in rows if source.opted_in else ():
            by_topic[topic_id].append(document)
        for topic_id, documents in by_topic.items():
            derive_pairs(campaign, topic_id, documents)


def _has_label(source: Source, topic_id: int, document: str) -> bool:
    return current(source.judgments.filter(topic=topic_id, document=document)).exists()


def _report(
    plan: LabelPlan,
    labeller: Labeller,
    tally: Counter[str],
    failures: Counter[str],
    notes: list[str],
) -> Report:
    summary = f"{labeller.model} labelled {counted(tally['labels'], 'pair')}"
    summary += f", in {counted(tally['tokens'], 'token')}" * bool(tally["tokens"])
    summary += f"; {failures.total():,} failed" * bool(failures)
    causes = [f"{counted(count, 'pair')} failed. {why}" for why, count in failures.most_common(5)]
    if failures:
        causes.append("Label again to retry them. `poolhouse export NAME labels` lists each.")
    if cut := tally["cut"]:
        size = counted(plan.settings.characters, "character")
        notes.append(f"{counted(cut, 'document')} had to be cut to {size}.")
    if tally["labels"] and not labeller.source.opted_in:
        notes.append("The new labels stay out of the qrels unless you opt the model in.")
    if failures and not tally["labels"]:
        return Report(f"{summary}.", [Outcome(labeller.model, errors=causes)], notes + plan.notes)
    return Report(f"{summary}.", notes=causes + notes + plan.notes)
