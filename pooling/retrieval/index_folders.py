"""Where search indexes lie on this machine, and clearing away those that are of no more use.

An index is only a cache. Its folder is named after all that the database says about its content,
so no restore, import or change on another machine can make it stale: it just gets another name.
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
    return hashlib.sha256("\n".join(rows).encode()).hexdigest()[:20]


def home_of(campaign: Campaign) -> Path:
    return _root() / str(campaign.uid)


def index_folder(campaign: Campaign, language: str) -> Path:
    return home_of(campaign) / f"{documents_version(campaign)}-{language}-{_makers()}"


def build_lock(uid: object) -> FileLock:
    """Held while a campaign's folders change. The system frees it if the process dies."""
    _root().mkdir(exist_ok=True)
    return FileLock(_root() / f"{uid}.lock")


def remove_outdated_indexes() -> None:
    """Of deleted campaigns, of documents or languages since changed, and half-built ones."""
    for home in _root().glob("*/"):
        with suppress(Timeout, OSError), build_lock(home.name).acquire(blocking=False):
            campaigns = {str(each.uid): each for each in Campaign.objects.only("uid", "language")}
            if campaign := campaigns.get(home.name):
                remove_all_but(home, index_folder(campaign, campaign.language))
            else:
                shutil.rmtree(home)
                (_root() / f"{home.name}.lock").unlink()


def remove_all_but(home: Path, *kept: Path) -> None:
    for folder in set(home.glob("*/")).difference(kept):
        # Windows cannot remove what a search is reading. The next round will.
        shutil.rmtree(folder, ignore_errors=True)


def _root() -> Path:
    return Path(settings.DATA_DIR, "indexes")


@cache
def _makers() -> str:
    return f"{LAYOUT}-{version('tantivy')}-{version('pystemmer')}"
