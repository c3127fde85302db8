from datetime import timedelta

from axes.models import AccessAttempt
from django.db.models import F

from tests.cast import PASSWORD
from tests.program import Program


def test_a_setting_that_starts_with_a_dollar_is_taken_as_written(tmp_path):
    program = Program(
        tmp_path,
        POOLHOUSE_SECRET_KEY="$ecret",
        POOLHOUSE_PROXY="$HOME",
        POOLHOUSE_HOSTS="$a,b",
        POOLHOUSE_MAIL_FROM="$team@example.org",
        POOLHOUSE_URL="http://judging.example.org",
        EMAIL_URL="consolemail://",
    )
    names = "s.SECRET_KEY, s.TRUSTED_PROXY, *s.ALLOWED_HOSTS[3:5], s.DEFAULT_FROM_EMAIL"
    shown = program(
        "manage", "shell", "-v0", "-c", f"from django.conf import settings as s; print({names})"
    )
    assert shown.split() == ["$ecret", "$HOME", "$a", "b", "$team@example.org"]
    assert not (tmp_path / "secret-key").exists()


def test_trying_again_does_not_lengthen_a_sign_in_lockout(client, assessor):
    def sign_in(password, minutes_later=0):
        earlier = F("attempt_time") - timedelta(minutes=minutes_later)
        AccessAttempt.objects.update(attempt_time=earlier)
        return client.post("/sign-in/", {"username": "assessor", "password": password}).status_code

    for _ in range(10):
        sign_in("a guess")
    assert [sign_in("a guess", 3), sign_in(PASSWORD, 3), sign_in(PASSWORD, 5)] == [429, 429, 302]
