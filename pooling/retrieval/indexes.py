"""A campaign's search index, built on whichever machine first needs it."""

import json
import logging
import shutil
import threading
import time
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from django.db import connection
from filelock import Timeout

from campaigns.language.analyzer import Analyzer
from campaigns.models import Campaign
from campaigns.storage.errors import FULL_DISK, is_full_disk
from poolhouse_core.refusal import Refusal
from poolhouse_core.report import Progress, unwatched
from pooling.retrieval.index_folders import (
    build_lock,
    campaign_folder,
    index_folder,
    remove_all_but,
    remove_outdated_indexes,
)
from pooling.retrieval.search import SearchIndex
from pooling.retrieval.stored_texts import require_documents, stored_texts

logger = logging.getLogger(__name__)
# Up to this many are indexed within the request, which is quicker than showing progress.
FEW_DOCUMENTS = 300
RETRY_SECONDS = 10


@dataclass(frozen=True)
class BuildProgress:
    """Kept in a file, so that every process that shares the folder can read it."""

    step: str = "Starting"
    share_done: float | None = None
    failure: str = ""

    def save(self, campaign: Campaign) -> None:
        with suppress(OSError):
            state_file(campaign).write_text(json.dumps(asdict(self)))

    @classmethod
    def of(cls, campaign: Campaign) -> "BuildProgress":
        try:
            return cls(**json.loads(state_file(campaign).read_text()))
        except (OSError, ValueError):
            return cls()


def state_file(campaign: Campaign) -> Path:
    return campaign_folder(campaign) / "state.json"


def ready_index(campaign: Campaign) -> SearchIndex | None:
    return _open_index(index_folder(campaign, campaign.language))


def build_index(campaign: Campaign, language: str, progress: Progress = unwatched) -> SearchIndex:
    """The index, as soon as this process or another has built it."""
    require_documents(campaign)
    if index := _open_index(index_folder(campaign, language)):
        return index

    def report(step: str, share_done: float | None = None) -> None:
        progress(step, share_done)
        BuildProgress(step, share_done).save(campaign)

    progress("Waiting for the index")
    with build_lock(campaign.uid):
        folder = index_folder(campaign, language)
        if index := _open_index(folder):
            return index
        remove_all_but(folder.parent, index_folder(campaign, campaign.language))
        shutil.rmtree(folder, ignore_errors=True)
        try:
            # No reader opens the folder before its last file is written.
            return SearchIndex.build(stored_texts(campaign, report), folder, Analyzer(language))
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        finally:
            state_file(campaign).unlink(missing_ok=True)


def _open_index(folder: Path) -> SearchIndex | None:
    """One that a crash left unfinished or damaged counts as missing."""
    try:
        return SearchIndex(folder)
    except (Refusal, OSError, ValueError):
        return None


@dataclass
class _Attempt:
    failure: str = ""
    failed_at: float = 0


_attempts: dict[object, _Attempt] = {}
_starting = threading.Lock()


def index_or_progress(campaign: Campaign) -> SearchIndex | BuildProgress:
    """Starts a build unless one is running, so asking again also recovers from a crash.

    It runs in a thread of the web process, not in a job: the worker may be on a machine that
    does not share the data folder.
    """
    count = require_documents(campaign)
    if index := ready_index(campaign):
        return index
    with _starting:
        if attempt := _attempts.get(campaign.uid):
            if not attempt.failure:
                return BuildProgress.of(campaign)
            if time.monotonic() - attempt.failed_at < RETRY_SECONDS:
                return BuildProgress(failure=attempt.failure)
        if _is_being_built(campaign):
            return BuildProgress.of(campaign)
        if count > FEW_DOCUMENTS:
            _attempts[campaign.uid] = attempt = _Attempt()
            threading.Thread(target=_build, args=(campaign, attempt), daemon=True).start()
            return BuildProgress()
    return build_index(campaign, campaign.language)


def _is_being_built(campaign: Campaign) -> bool:
    try:
        with build_lock(campaign.uid).acquire(blocking=False):
            return False
    except Timeout:
        return True


def _build(campaign: Campaign, attempt: _Attempt) -> None:
    try:
        build_index(campaign, campaign.language)
    except BaseException as error:  # A panic in the index's Rust code is not an Exception.
        attempt.failed_at, attempt.failure = time.monotonic(), _failure_message(error)
    else:
        del _attempts[campaign.uid]
        remove_outdated_indexes()
    finally:
        connection.close()


def _failure_message(error: BaseException) -> str:
    if isinstance(error, Refusal):
        return str(error)
    logger.error("Could not build a search index", exc_info=error)
    if is_full_disk(error):
        return FULL_DISK
    return "The documents could not be indexed. The server's log has the details."
