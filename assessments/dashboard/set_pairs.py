"""How people did on the training round and on the check items."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import Exists, OuterRef

from assessments.latest import current
from assessments.models import Judgment, SetPair, Source
from campaigns.models import Campaign


@dataclass
class Score:
    answered: int = 0
    # Of those answered: how many have a known grade, and were given it, or at least were put
    # on its side of the threshold.
    known: int = 0
    exact: int = 0
    same_side: int = 0


def answers(campaign: Campaign, purpose: str) -> dict[SetPair, dict[Source, int | None]]:
    """Each set pair's latest grades. A real judgment made after a check was set answers it too."""
    pairs = campaign.set_pairs.filter(purpose=purpose)
    set_before = pairs.filter(
        topic=OuterRef("topic"), document=OuterRef("document"), created__lte=OuterRef("created")
    )
    judgments = Judgment.objects.filter(
        Exists(set_before),
        topic__in=pairs.values("topic"),
        document__in=pairs.values("document"),
        made_here=True,
        purpose__in=["training"] if purpose == "training" else ["check", "real"],
    )
    sources = campaign.sources.in_bulk()
    said: defaultdict[tuple[int, str], dict[Source, int | None]] = defaultdict(dict)
    for topic_id, document, source_id, grade in (
        current(judgments).order_by("pk").values_list("topic", "document", "source", "grade")
    ):
        said[topic_id, document][sources[source_id]] = grade
    return {
        pair: said[pair.topic_id, pair.document]
        for pair in pairs.select_related("topic").order_by("topic", "document")
    }


def scores(
    campaign: Campaign, given: dict[SetPair, dict[Source, int | None]]
) -> dict[Source, Score]:
    found: defaultdict[Source, Score] = defaultdict(Score)
    for pair, grades in given.items():
        for source, grade in grades.items():
            score = found[source]
            score.answered += 1
            if grade is not None and pair.grade is not None:
                score.known += 1
                score.exact += grade == pair.grade
                score.same_side += (grade >= campaign.threshold) == (
                    pair.grade >= campaign.threshold
                )
    return dict(sorted(found.items(), key=lambda entry: entry[0].name.casefold()))
