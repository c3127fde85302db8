"""How every report gets its scores: with the release and run names that its reader may see."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from django.contrib.auth.models import AnonymousUser
from django.db.models.functions import Left
from django.http import Http404, HttpRequest
from django.utils.html import strip_tags
from django.utils.http import urlencode

from campaigns.documents.stored import stored_documents
from campaigns.id_mappings import accepted_mappings
from campaigns.models import Campaign, Role
from campaigns.people.access import Access, May
from evaluation.models import Release
from evaluation.releases.runs import release_ids
from evaluation.releases.store import (
    LIVE,
    Wording,
    file_stem,
    find_release,
    judging_counts,
    published_release,
    sample_at,
    segments_at,
    weights_at,
    wording_at,
)
from evaluation.scores.campaign import Scores, scores_at
from evaluation.scores.topic_choice import (
    Segments,
    TopicChoice,
    by_segment,
    segment_subset,
    topic_subset,
)
from poolhouse_core.figures import percent
from poolhouse_core.measures import Measure
from poolhouse_core.refusal import Refusal
from poolhouse_core.report import counted
from poolhouse_core.statistics.samples import effective_topics
from poolhouse_core.statistics.unjudged import TopResults
from pooling.models import Sample
from pooling.runs.anonymity import shown_runs
from pooling.sampling.store import frame_of

RUN_FIELDS = ("pk", "name", "team__name", "kind", "pooled_depth", "rankings_blob", "description")


class DocumentStart(NamedTuple):
    # The stored document's id, which a release may spell in another way.
    key: str
    text: str


@dataclass(frozen=True)
class ScoreContext:
    access: Access
    release: Release | None
    measures: list[Measure]
    # Changes whenever anything shown does, except the measures. Reading it scores nothing.
    version: str
    # By topic id: every topic's title, and the reason for each one that is left out.
    titles: dict[str, str]
    excluded: dict[str, str]
    # Pairs in the pool, and those of them that still lack a judgment.
    pooled: int
    waiting: int
    sample: Sample | None
    # By topic id, for the topics that have any.
    weights: dict[str, float]
    segments: Segments
    choice: TopicChoice = field(default_factory=TopicChoice)

    @cached_property
    def scores(self) -> Scores:
        scores, choice = self.unweighted, self.choice
        if choice.weighted and not self.weights:
            raise Refusal("No topic has a weight. Import a query log that has frequencies.")
        return scores.weighted(self.weights) if choice.weighted else scores

    @cached_property
    def unweighted(self) -> Scores:
        scores, choice = scores_at(self.access.campaign, self.release, self.measures), self.choice
        if choice.topics:
            scores = scores.over(topic_subset(choice.topics, scores.topics, list(self.titles)))
        if choice.segment:
            scores = scores.over(segment_subset(choice.segment, scores.topics, self.segments))
        return replace(scores, runs=shown_runs(self.access, scores.runs))

    def over(self, choice: TopicChoice) -> "ScoreContext":
        plain = TopicChoice(topics=choice.topics, segment=choice.segment, weighted=choice.weighted)
        return replace(self, choice=plain, version=self.version + urlencode(plain.parameters))

    @property
    def has_distinct_titles(self) -> bool:
        """Whether a format without topic ids can tell the topics apart."""
        titles = [title or key for key, title in self.titles.items() if key not in self.excluded]
        return len(set(titles)) == len(titles)

    @property
    def segment_names(self) -> list[str]:
        return list(by_segment(self.segments))

    def top_results(self, measure: Measure) -> TopResults:
        """What a verdict reads besides the scores."""
        if self.sample and measure.is_estimate:
            undrawn = frame_of(self.sample).filter(drawn=False)
            return self.scores.top_results(undrawn, has_pool=True)
        return self._top_results

    @cached_property
    def _top_results(self) -> TopResults:
        return self.scores.top_results(None, has_pool=self.pooled > 0)

    @property
    def query(self) -> str:
        """Carries the release in a link: "release=v1", or nothing."""
        chosen = self.release and self.access.allows(May.ORGANIZE)
        return urlencode({"release": str(self.release)}) if chosen else ""

    @property
    def basis(self) -> str:
        """The qrels behind these scores, for a caption."""
        release, scores = self.release, self.scores
        name = f"release {release} (SHA-256 {release.checksum[:12]})" if release else "live scores"
        topics = counted(len(scores.topics), "weighted topic" if self.choice.weighted else "topic")
        return f"{name}: {topics}, relevant from grade {scores.threshold}"

    @property
    def provisional(self) -> bool:
        return self.waiting > 0

    @property
    def caveats(self) -> list[str]:
        """Sentences that must go wherever these scores go."""
        found = []
        if self.provisional:
            done = self.pooled - self.waiting
            by = " by people" if self.scores.model_labels else ""
            found.append(
                f"Provisional: {done:,} of {counted(self.pooled, 'pooled pair')} "
                f"({percent(done / self.pooled)}) {'were' if self.release else 'are'} judged{by}, "
                "and unjudged documents count as not relevant."
            )
        if self.sample:
            found.append(
                "Only a sample of the pool is judged. Inferred measures such as xinfAP allow for "
                "that; the others count the rest as not relevant."
            )
        if (weights := self.scores.weights) is not None:
            found.append(
                "Weighted by topic, so these are not trec_eval's scores. The "
                f"{counted(len(weights), 'topic')} are as precise as "
                f"{effective_topics(weights):,.0f} of equal weight."
            )
        if labels := self.scores.model_labels:
            found.append(
                f"These scores rest on model labels: {labels:,} of the "
                f"{counted(self.scores.qrels.height, 'grade')} in the qrels."
            )
        if outdated := self.scores.outdated:
            found.append(
                f"{outdated:,} of the {counted(self.scores.qrels.height, 'grade')} "
                f"{'is' if outdated == 1 else 'are'} for a text that has since been replaced."
            )
        return found + list(dict.fromkeys(self.scores.unavailable.values()))

    @property
    def shows_whole_topics(self) -> bool:
        """Descriptions and narratives are published with the text. Teams have them anyway."""
        return self.access.allows(May.READ_TEXT) or self.access.allows(May.READ_TOPICS)

    @cached_property
    def wording(self) -> Wording:
        wording = wording_at(self.access.campaign, self.release)
        if self.shows_whole_topics:
            return wording
        return wording | {"topics": {key: [title, "", ""] for key, title in self.titles.items()}}

    @cached_property
    def grade_names(self) -> dict[int, str]:
        live = self.access.campaign.grades.values_list("value", "name")
        return {grade[0]: grade[1] for grade in (self.wording["grades"] if self.release else live)}

    def openings(self, keys: Collection[str], length: int) -> dict[str, DocumentStart]:
        """Of those documents that are stored, if the reader may see their text."""
        if not self.access.allows(May.READ_TEXT):
            return {}
        campaign = self.access.campaign
        back = release_ids(campaign, self.release)
        wanted = {key: key for key in keys} | {new: old for new, old in back.items() if old in keys}
        stored = stored_documents(campaign).filter(key__in=wanted)
        rows = stored.values_list("key", "title", "is_html", Left("text", length))
        return {
            # The cut may fall inside a tag, which the added bracket closes.
            wanted[key]: DocumentStart(
                key, title or (strip_tags(f"{text}>").removesuffix(">") if is_html else text)
            )
            for key, title, is_html, text in rows
        }

    def file_stem(self, what: str) -> str:
        return file_stem(self.access.campaign, self.release, what)

    # Not cached: `version` leaves releases out, and readers of one version share a context.
    @property
    def choices(self) -> list[Release]:
        """The releases that this reader may choose among."""
        return list(self.access.campaign.releases.all()) if self.access.allows(May.ORGANIZE) else []


def read_scores(request: HttpRequest, access: Access, measures: Sequence[Measure]) -> ScoreContext:
    return scores_context(access, readable_release(access, request.GET.get("release")), measures)


def readable_release(access: Access, name: str | None) -> Release | None:
    """Organizers read any release, and live scores by default; others only what is published."""
    if access.allows(May.ORGANIZE):
        return find_release(access.campaign, name)
    published = published_release(access.campaign)
    if name and name != (published.name if published else LIVE):
        raise Http404
    return published


def scores_context(
    access: Access, release: Release | None, measures: Sequence[Measure]
) -> ScoreContext:
    campaign = access.campaign
    if release:
        titles = {key: words[0] for key, words in wording_at(campaign, release)["topics"].items()}
        excluded, pooled, waiting = release.excluded, release.pooled, release.waiting
        qrels: object = release.qrels_blob, accepted_mappings(campaign).count()
    else:
        topics = list(campaign.topics.values_list("key", "title", "excluded_because", "revision"))
        titles = {key: title for key, title, _, _ in topics}
        excluded = {key: reason for key, _, reason, _ in topics if reason}
        pooled, waiting = judging_counts(campaign)
        qrels = [revision for *_, revision in topics], campaign.threshold, campaign.collection_size
    runs = list(campaign.runs.filter(withdrawn=False).values_list(*RUN_FIELDS))
    reader = access.may, access.team_id, campaign.teams_anonymous
    shown = campaign.uid, campaign.name, qrels, titles, excluded, pooled, waiting, runs, reader
    sample = sample_at(campaign, release)
    weights, segments = weights_at(campaign, release), segments_at(campaign, release)
    everything = shown, sample and sample.frame_blob, weights, segments
    version = hashlib.sha256(repr(everything).encode()).hexdigest()[:24]
    return ScoreContext(
        access,
        release,
        list(measures),
        version,
        titles,
        excluded,
        pooled,
        waiting,
        sample,
        weights,
        segments,
    )


def as_organizer(campaign: Campaign) -> Access:
    """The access that the command line has."""
    return Access(campaign, AnonymousUser(), frozenset([Role.ORGANIZER]), None)
