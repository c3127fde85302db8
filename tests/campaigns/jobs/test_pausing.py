import pytest
from django.db import transaction

from campaigns.jobs import pausing
from campaigns.jobs.pausing import pause_if_busy, set_busy_check
from campaigns.storage.database import writing


class Clock:
    now = 0.0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds

    def rest_after(self, seconds_of_work, step=pause_if_busy):
        self.now += seconds_of_work
        start = self.now
        step()
        return pytest.approx(self.now - start, abs=0.003)


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(pausing, "time", clock := Clock())
    set_busy_check(lambda: False)
    pause_if_busy()
    yield clock
    set_busy_check(None)


def test_work_goes_at_full_speed_while_nobody_waits(clock):
    assert clock.rest_after(0.1) == 0


def test_work_rests_only_until_the_wait_is_over(clock):
    set_busy_check(lambda: clock.now < 0.13)
    assert clock.rest_after(0.1) == 0.03


def test_a_server_that_stays_busy_does_not_stop_the_work(clock):
    set_busy_check(lambda: True)
    assert clock.rest_after(0.01) == 0.19
    assert clock.rest_after(60) == 0.5


def test_work_rests_before_a_transaction_and_never_inside_one(transactional_db, campaign, clock):
    def write():
        with writing(campaign):
            pass

    set_busy_check(lambda: True)
    assert clock.rest_after(0.01, write) == 0.19
    with transaction.atomic():
        assert clock.rest_after(0.05) == 0
