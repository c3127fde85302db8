"""Readers who may see the same leaderboard share the work of making it."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from django.forms import model_to_dict
from django.http import QueryDict

from campaigns.storage.cache import Cache
from evaluation.scores.context import ScoreContext

# Less than the five seconds between an open page's polls.
FRESH_SECONDS = 4


@dataclass
class _Latest:
    lock: threading.Lock = field(default_factory=threading.Lock)
    version: str = ""
    made: float = 0
    context: dict[str, Any] = field(default_factory=dict)


_tables: Cache[_Latest] = Cache(size=8)


def shared_table(
    scoring: ScoreContext,
    query: QueryDict,
    *,
    version: str,
    shown_version: str | None,
    make: Callable[[], dict[str, Any]],
) -> dict[str, Any]:
    """The template's context for this version of the scores.

    While people judge, no two requests see the same version. So a page that polls, and shows
    `shown_version`, also takes a table that was made for another reader a moment ago.
    """
    access, release = scoring.access, scoring.release and scoring.release.pk
    key = access.campaign.uid, release, repr(access.may), access.team_id, query.urlencode()
    # A change of settings, such as making teams anonymous, shows at once.
    latest = _tables.get(key, repr(model_to_dict(access.campaign)), _Latest)
    with latest.lock:
        is_fresh = latest.version and time.monotonic() - latest.made < FRESH_SECONDS
        will_do = is_fresh and shown_version not in (None, latest.version)
        if latest.version != version and not will_do:
            latest.context, latest.version, latest.made = make(), version, time.monotonic()
        return latest.context
