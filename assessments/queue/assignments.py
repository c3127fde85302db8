"""Who judges which topics.

Someone with topics of their own judges those. Everyone else shares the unassigned topics, so
before any assignment everyone may judge everything. `Source.shares_topics` keeps a hand-over from
changing whether either person shares the unassigned topics.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

from django.db.models import Exists, OuterRef, Q, QuerySet

from assessments.desk import claims
from assessments.judgments.sources import judges, source_of
from assessments.models import Assignment, Claim, Desk, Source, Tally
from assessments.queue.state import plan_of
from campaigns.models import Campaign, Role, Topic, User
from campaigns.storage.database import in_chunks, writing
from poolhouse_core.refusal import Refusal
from poolhouse_core.report import counted, some_of


def assignments_in(campaign: Campaign) -> QuerySet[Assignment]:
    return Assignment.objects.filter(topic__campaign=campaign)


def topics_for(campaign: Campaign, user: User) -> QuerySet[Topic]:
    topics = campaign.topics.filter(excluded_because="")
    source = campaign.sources.filter(user=user).first() or Source()
    if source.discounted:
        return topics.none()
    mine = assignments_in(campaign).filter(user=user)
    shares = not mine.exists() if source.shares_topics is None else source.shares_topics
    unassigned = ~Exists(Assignment.objects.filter(topic=OuterRef("pk")))
    own = Q(pk__in=mine.values("topic"))
    return topics.filter(own | Q(unassigned) if shares else own)


def find_judges(campaign: Campaign, names: Iterable[str]) -> list[User]:
    known = {user.username: user for user in judges(campaign)}
    names = list(dict.fromkeys(names))
    if missing := [name for name in names if name not in known]:
        there = f"There are: {some_of(list(known))}." if known else "Invite assessors first."
        raise Refusal(f"Nobody called {some_of(missing)} judges in this campaign. {there}")
    return [known[name] for name in names]


def assign(*, campaign: Campaign, user: User, topic_keys: Collection[str]) -> None:
    """Make these the person's topics, in place of any that they had."""
    with writing(campaign):
        known = dict(campaign.topics.values_list("key", "pk"))
        if missing := [key for key in topic_keys if key not in known]:
            raise Refusal(
                f"The campaign has no topic {some_of(missing)}. Its ids, which must match exactly, "
                f"are: {some_of(list(known))}."
            )
        assignments_in(campaign).filter(user=user).delete()
        campaign.sources.filter(user=user).update(shares_topics=None)
        _save(campaign, [(known[key], user.pk) for key in set(topic_keys)])


def split_by_workload(*, campaign: Campaign, people: Sequence[User] = ()) -> None:
    """Share out every unfinished topic afresh, among the assessors unless `people` are named."""
    with writing(campaign):
        assessors = campaign.memberships.filter(role=Role.ASSESSOR).values("user")
        people = people or list(judges(campaign).filter(pk__in=assessors))
        each = _assessors_per_topic(campaign)
        if len(people) < each:
            raise Refusal(
                f"Each topic needs {counted(each, 'assessor')}, with only {len(people)} to share "
                "them. Invite more, choose organizers too (--among), or lower the overlap."
            )
        if not (work := _work_by_topic(campaign)):
            raise Refusal("No topic has anything left to judge. Build or deepen the pool first.")
        clear_assignments(campaign=campaign)
        _share_out(campaign, dict.fromkeys(work, each), [user.pk for user in people], work)


def hand_over(
    *, campaign: Campaign, leaver: User, taker: User | None = None, stays: bool = False
) -> None:
    """Give someone's unfinished topics to `taker`, or to the colleagues with the least to do.

    A leaver who `stays` in the campaign does not then fall back on the unassigned topics.
    """
    if taker == leaver:
        raise Refusal("Choose someone else to take the topics over.")
    with writing(campaign):
        work = _work_by_topic(campaign)
        theirs = assignments_in(campaign).filter(user=leaver)
        vacant = {pk: 1 for pk in theirs.values_list("topic", flat=True) if pk in work}
        theirs.delete()
        free_pairs(campaign=campaign, user=leaver)
        if stays:
            Source.objects.filter(pk=source_of(campaign, leaver).pk).update(shares_topics=False)
        if taker and not assignments_in(campaign).filter(user=taker).exists():
            sharing = Source.objects.filter(pk=source_of(campaign, taker).pk, shares_topics=None)
            sharing.update(shares_topics=True)
        colleagues = sorted(set(assignments_in(campaign).values_list("user", flat=True)))
        _share_out(campaign, vacant, [taker.pk] if taker else colleagues, work)


def free_pairs(*, campaign: Campaign, user: User) -> int:
    """Release someone's claims to the queue. Returns how many pairs."""
    with writing(campaign):
        claimed = Claim.objects.filter(source__campaign=campaign, source__user=user)
        count = claimed.count()
        claims.release(campaign, claimed)
    return count


def clear_assignments(*, campaign: Campaign) -> None:
    with writing(campaign):
        assignments_in(campaign).delete()
        campaign.sources.update(shares_topics=None)


def clear_desks(campaign: Campaign) -> None:
    """Release every claim on a topic that its assessor may no longer judge."""
    present = set(judges(campaign).values_list("pk", flat=True))
    for desk in Desk.objects.filter(source__campaign=campaign).select_related("source__user"):
        user = desk.source.user
        allowed = (
            topics_for(campaign, user) if user and user.pk in present else Topic.objects.none()
        )
        claimed = Claim.objects.filter(source=desk.source).exclude(topic__in=allowed)
        claims.release(campaign, claimed.exclude(purpose="training", topic__excluded_because=""))
        Desk.objects.filter(pk=desk.pk).exclude(topic__in=allowed).update(topic=None)


def understaffed(campaign: Campaign) -> list[str]:
    """The ids of unfinished topics with fewer people than the plan asks for."""
    assigned = list(assignments_in(campaign).values_list("topic", "user"))
    staff = Counter(topic_id for topic_id, _ in assigned)
    # Once topics are assigned, an organizer with none is not counted on to take the rest.
    chosen = dict(campaign.sources.exclude(shares_topics=None).values_list("user", "shares_topics"))
    listed = {user_id for _, user_id in assigned}
    spare = judges(campaign).exclude(
        pk__in=[pk for pk in listed | chosen.keys() if pk and not chosen.get(pk)]
    )
    if assigned:
        spare = spare.filter(pk__in=campaign.memberships.filter(role=Role.ASSESSOR).values("user"))
    others, needed, work = spare.count(), _assessors_per_topic(campaign), _work_by_topic(campaign)
    topics = campaign.topics.values_list("pk", "key")
    return [key for pk, key in topics if pk in work and (staff[pk] or others) < needed]


def _assessors_per_topic(campaign: Campaign) -> int:
    plan = plan_of(campaign)
    return max(plan.overlap, 2 if plan.second_opinion_percent else 1)


def _work_by_topic(campaign: Campaign) -> dict[int, int]:
    """Judgments still owed, counting pairs that wait for their text."""
    tallies = Tally.objects.filter(topic__campaign=campaign, topic__excluded_because="")
    rows = tallies.values_list("topic", "owed", "held_back")
    return {pk: owed + held_back for pk, owed, held_back in rows if owed + held_back}


def _share_out(
    campaign: Campaign, vacancies: dict[int, int], people: list[int], work: dict[int, int]
) -> None:
    """The biggest topic first, each to whoever has the least so far."""
    assessors_of = defaultdict(set)
    for topic_id, user_id in assignments_in(campaign).values_list("topic", "user"):
        assessors_of[topic_id].add(user_id)
    starting_afresh = not assessors_of
    load: defaultdict[int, float] = defaultdict(float)
    for topic_id, assessors in assessors_of.items():
        for user_id in assessors:
            load[user_id] += work.get(topic_id, 0) / (len(assessors) + vacancies.get(topic_id, 0))
    added = []
    for topic_id in sorted(vacancies, key=lambda pk: (-work[pk], pk)):
        free = sorted(
            (pk for pk in people if pk not in assessors_of[topic_id]), key=load.__getitem__
        )
        for user_id in free[: vacancies[topic_id]]:
            load[user_id] += work[topic_id] / (len(assessors_of[topic_id]) + vacancies[topic_id])
            added.append((topic_id, user_id))
    # Someone left without a topic would find an empty desk, so they join the busiest.
    if starting_afresh and added:
        sizes = Counter(topic_id for topic_id, _ in added)
        for user_id in [pk for pk in people if not load[pk]]:
            topic_id = max(sizes, key=lambda pk: work[pk] / sizes[pk])
            sizes[topic_id] += 1
            added.append((topic_id, user_id))
    _save(campaign, added)


def _save(campaign: Campaign, pairs: Sequence[tuple[int, int]]) -> None:
    for chunk in in_chunks(pairs):
        Assignment.objects.bulk_create(Assignment(topic_id=t, user_id=u) for t, u in chunk)
    clear_desks(campaign)
