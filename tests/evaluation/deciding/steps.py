from uuid import uuid4

from assessments.desk.actions import apply_actions
from assessments.desk.session import PairTokens


def judge_at_the_desk(campaign, user, count, grade_of):
    """Judge up to this many pairs as the desk offers them. Returns their topics and documents."""
    seen = []
    while len(seen) < count and (batch := apply_actions(campaign=campaign, user=user).batch):
        pair = batch[0].pair
        seen.append((campaign.topics.get(pk=pair.topic_id).key, pair.document))
        token = PairTokens(campaign, user).issue(pair)
        action = {"id": uuid4().hex, "pair": token, "do": str(grade_of(*seen[-1]))}
        assert not apply_actions(
            campaign=campaign, user=user, actions=[action], batch_size=0
        ).refusals
    return seen
