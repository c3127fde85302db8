from datetime import timedelta

from campaigns.jobs import cleanup
from campaigns.models import BlobPart, DocumentBatch
from campaigns.storage import blobs
from evaluation.releases.store import make_release
from tests.samples import add_documents, add_qrels, add_run


def test_only_what_nothing_names_is_swept_and_only_once_it_is_old(campaign, monkeypatch):
    add_run(campaign, "x", {"1": "a"})
    add_documents(campaign, "a")
    add_qrels(campaign, "1 0 a 1\n")
    make_release(campaign=campaign, name="v1")
    named = set(BlobPart.objects.values_list("key", flat=True))
    stray = blobs.put(campaign, b"left by a crash")
    DocumentBatch.objects.create(campaign=campaign)

    cleanup.clean_up()
    assert blobs.get(stray) == b"left by a crash"
    monkeypatch.setattr(cleanup, "GRACE", timedelta(0))
    cleanup.clean_up()
    assert set(BlobPart.objects.values_list("key", flat=True)) == named
    assert list(DocumentBatch.objects.values_list("complete", flat=True)) == [True]
