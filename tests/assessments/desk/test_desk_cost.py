from django.db import connection

from assessments.queue.plan import set_plan
from campaigns.lifecycle import create_campaign
from tests.assessments.judging import Desk, pool


def steps_to_judge(user, size):
    """Instructions that SQLite runs for twelve judgments, after a twentieth of the topic."""
    campaign = create_campaign(name=f"Pool of {size}", organizer=user)
    pool(campaign, "a", size)
    set_plan(campaign=campaign, overlap=2)
    desk = Desk(campaign, user)
    for _ in range(size // 120):
        desk.send(*(desk.action(1, document) for document in desk.batch[:6]))
    steps = []
    connection.connection.set_progress_handler(lambda: steps.append(1), 1)
    for _ in range(12):
        desk.send(desk.action(1), history="")
    connection.connection.set_progress_handler(None, 1)
    return len(steps)


if connection.vendor == "sqlite":

    def test_a_judgment_costs_the_same_in_a_topic_twenty_times_the_size(organizer):
        assert steps_to_judge(organizer, 2400) < 1.1 * steps_to_judge(organizer, 120)
