"""Where search indexes are stored on this machine, and removing outdated ones.

An index is only a cache. Its folder is named after a hash of the stored document batches, so
after a restore, an import or a change on another machine, a stale index is simply not found.
"""

import hashlib
import shutil
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from django.conf import settings
from filelock import FileLock, Timeout

from campaigns.models import Campaign

# Raise it whenever the same documents would give other terms or other files.
LAYOUT = 1
_BATCH = ("pk", "size", "touched")


def documents_version(campaign: Campaign) -> str:
    # A restored database may use a batch's number again, but not its time.
    batches = campaign.document_batches.filter(complete=True).order_by("pk")
    rows = [f"{pk} {size} {at.timestamp()}" for pk, size, at in batches.values_list(*_BATCH)]
    rows += campaign.field_settings.get("searched", [])
    return hashlib.sha256("\n".join(rows).encode()).hexdigest()[:20]


def campaign_folder(campaign: Campaign) -> Path:
    return _root() / str(campaign.uid)


def index_folder(campaign: Campaign, language: str) -> Path:
    return campaign_folder(campaign) / f"{documents_version(campaign)}-{language}-{_versions()}"


def build_lock(uid: object) -> FileLock:
    """Held while a campaign's folders change. The system frees it if the process dies."""
    _root().mkdir(exist_ok=True)
    return FileLock(_root() / f"{uid}.lock")


def remove_outdated_indexes() -> None:
    """Those of deleted campaigns or of changed documents or languages, and unfinished ones."""
    for parent in _root().glob("*/"):
        with suppress(Timeout, OSError), build_lock(parent.name).acquire(blocking=False):
            campaigns = {str(each.uid): each for each in Campaign.objects.all()}
            if campaign := campaigns.get(parent.name):
                remove_all_but(parent, index_folder(campaign, campaign.language))
            else:
                shutil.rmtree(parent)
                (_root() / f"{parent.name}.lock").unlink()


def remove_all_but(parent: Path, *kept: Path) -> None:
    for folder in set(parent.glob("*/")).difference(kept):
        # Windows cannot remove what a search is reading. The next clean-up will.
        shutil.rmtree(folder, ignore_errors=True)


def _root() -> Path:
    return Path(settings.DATA_DIR, "indexes")


@cache
def _versions() -> str:
    return f"{LAYOUT}-{version('tantivy')}-{version('pystemmer')}"
