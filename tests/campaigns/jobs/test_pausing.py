import pytest
from django.db import transaction

from campaigns.jobs import pausing
from campaigns.jobs.pausing import give_way, give_way_while
from campaigns.storage.database import writing


class Clock:
    now = 0.0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds

    def rest_after(self, seconds_of_work, step=give_way):
        self.now += seconds_of_work
        start = self.now
        step()
        return pytest.approx(self.now - start, abs=0.003)


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(pausing, "time", clock := Clock())
    give_way_while(lambda: False)
    give_way()
    yield clock
    give_way_while(None)


def test_work_goes_at_full_speed_while_nobody_waits(clock):
    assert clock.rest_after(0.1) == 0


def test_work_rests_only_until_the_wait_is_over(clock):
    give_way_while(lambda: clock.now < 0.13)
    assert clock.rest_after(0.1) == 0.03


def test_a_server_that_stays_busy_does_not_stop_the_work(clock):
    give_way_while(lambda: True)
    assert clock.rest_after(0.01) == 0.19
    assert clock.rest_after(60) == 0.5


def test_work_rests_before_a_transaction_and_never_inside_one(transactional_db, campaign, clock):
    def write():
        with writing(campaign):
            pass

    give_way_while(lambda: True)
    assert clock.rest_after(0.01, write) == 0.19
    with transaction.atomic():
        assert clock.rest_after(0.05) == 0
