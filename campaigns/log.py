import logging
import re
from collections.abc import Callable
from typing import Any

from django.db import DatabaseError, transaction

from campaigns.models import Campaign, LogEntry

logger = logging.getLogger(__name__)

CAMPAIGN_WRITE = re.compile(
    r'(INSERT.*? INTO|UPDATE|DELETE FROM) "?(campaigns|pooling|assessments|evaluation)_'
)


class Writes:
    """For `connection.execute_wrapper`: whether anything was written, and so needs logging."""

    seen = False

    def __call__(self, execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        self.seen = self.seen or bool(CAMPAIGN_WRITE.match(sql))
        return execute(sql, *rest)


def log_action(*, campaign: Campaign, actor: str, action: str, detail: str = "") -> None:
    """Record what an organizer has done. A failure to log it does not undo the action."""
    detail = detail.replace("\0", "")[:1000]
    logger.info("%r in %r: %s: %r", actor, campaign.name, action, detail)
    try:
        with transaction.atomic():
            # A campaign that has just been deleted has no primary key.
            LogEntry.objects.create(
                campaign_id=campaign.pk, actor=actor, action=action[:200], detail=detail
            )
    except DatabaseError:
        logger.exception("Could not log %r by %r", action, actor)
