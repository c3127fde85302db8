"""Loading the session and its user in plain SQL, which takes under half the time of the ORM."""

from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from campaigns.models import User
from campaigns.storage.sql import instances

BACKEND = "poolhouse.web.sessions.AccountBackend"


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        for session in instances(Session, "session_key = %s", self.session_key):
            if session.expire_date > timezone.now():
                return self.decode(session.session_data)
        return super().load()


class AccountBackend(ModelBackend):
    def get_user(self, user_id: int) -> User | None:
        return next(filter(self.user_can_authenticate, instances(User, "id = %s", user_id)), None)
