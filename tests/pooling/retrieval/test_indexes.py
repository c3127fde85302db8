import errno
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.utils import timezone

from campaigns.lifecycle import delete_campaign
from campaigns.models import Campaign, Document
from campaigns.storage.errors import FULL_DISK
from pooling.retrieval import indexes
from pooling.retrieval.index_folders import (
    build_lock,
    campaign_folder,
    index_folder,
    remove_outdated_indexes,
)
from pooling.retrieval.indexes import BuildProgress, build_index, index_or_progress, ready_index
from pooling.retrieval.search import SearchIndex
from tests.energy import add_texts, stock


@pytest.fixture
def energy(campaign):
    return stock(campaign)


@pytest.fixture
def in_background(transactional_db, monkeypatch):
    """Gives a function that waits for the threads that pages have started."""
    monkeypatch.setattr(indexes, "FEW_DOCUMENTS", 0)
    before = set(threading.enumerate())
    return lambda: [thread.join() for thread in set(threading.enumerate()) - before]


def found(campaign, query):
    return sorted(index_or_progress(campaign).search(query).ids)


def test_the_index_follows_the_documents_and_the_old_one_goes(in_background, energy):
    build_index(energy, "english")
    add_texts(energy, replace=True, mill="Flour.")
    assert list(campaign_folder(energy).iterdir()) == []
    assert build_index(energy, "english").search("wind").ids == ["farm"]


def test_a_restored_database_with_the_same_numbers_gets_its_own_index(energy):
    assert found(energy, "water") == ["dam"]
    Document.objects.filter(key="mill").update(text="Water turns it.")
    energy.document_batches.update(touched=timezone.now())
    assert found(energy, "water") == ["dam", "mill"]


@pytest.mark.parametrize("lost", ["analyzer.json", "meta.json", "*.term", "*.store"])
def test_an_index_that_a_crash_damaged_is_built_again(energy, lost):
    build_index(energy, "english")
    for file in index_folder(energy, "english").glob(lost):
        file.write_bytes(b"")
    assert ready_index(energy) is None
    assert found(energy, "wind") == ["farm", "mill"]


def test_another_machine_builds_its_own_and_clears_it_when_outdated(energy, settings, tmp_path):
    build_index(energy, "english")
    settings.DATA_DIR = tmp_path
    assert ready_index(energy) is None
    assert found(energy, "wind") == ["farm", "mill"]
    remove_outdated_indexes()
    assert ready_index(energy)
    Campaign.objects.update(language="swedish")
    remove_outdated_indexes()
    assert list(campaign_folder(energy).iterdir()) == []


def test_the_index_goes_with_its_campaign(in_background, energy):
    build_index(energy, "english")
    delete_campaign(campaign=energy, confirmation=energy.name)
    assert list(campaign_folder(energy).parent.glob(f"{energy.uid}*")) == []


def test_a_page_gets_progress_at_once_and_the_index_later(in_background, energy):
    assert index_or_progress(energy) == BuildProgress()
    in_background()
    assert found(energy, "wind") == ["farm", "mill"]
    shutil.rmtree(campaign_folder(energy).parent)
    assert index_or_progress(energy) == BuildProgress()
    in_background()
    assert found(energy, "water") == ["dam"]


def test_a_page_shows_the_progress_of_another_process_and_takes_over_if_it_dies(energy):
    with build_lock(energy.uid):
        campaign_folder(energy).mkdir()
        BuildProgress("Indexed 2 of 4 documents", 0.5).save(energy)
        assert index_or_progress(energy) == BuildProgress("Indexed 2 of 4 documents", 0.5)
    assert found(energy, "wind") == ["farm", "mill"]


def test_of_several_who_need_the_index_one_builds_it(in_background, energy):
    def build(_):
        steps = []
        index = build_index(energy, "english", lambda step, *_: steps.append(step))
        connection.close()
        return len(index), any(step.startswith("Indexed") for step in steps)

    with ThreadPoolExecutor(4) as threads:
        assert sorted(threads.map(build, range(4))) == [(4, False)] * 3 + [(4, True)]


def test_a_failure_is_told_and_later_tried_again(in_background, energy, monkeypatch):
    def fill_the_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(SearchIndex, "build", fill_the_disk)
        index_or_progress(energy)
        in_background()
    assert index_or_progress(energy) == BuildProgress(failure=FULL_DISK)
    monkeypatch.setattr(indexes, "RETRY_SECONDS", 0)
    index_or_progress(energy)
    in_background()
    assert found(energy, "water") == ["dam"]
