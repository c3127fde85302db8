import pytest

from campaigns.documents import importing as module
from campaigns.documents.importing import import_documents
from campaigns.documents.stored import document_count, stored_documents
from campaigns.models import Document
from poolhouse_core.refusal import Refusal
from tests.samples import file


def bring(campaign, *texts, **arguments):
    files = [file(f"part{number}.tsv", text) for number, text in enumerate(texts, 1)]
    return import_documents(campaign=campaign, files=files, **arguments)


def texts(campaign):
    return dict(stored_documents(campaign).values_list("key", "text"))


def test_the_same_documents_again_add_nothing(campaign):
    bring(campaign, "a\tfirst text\n")
    report = bring(campaign, "a\tfirst text\nb\tsecond text\n")
    assert report.summary == "Stored 1 document; 1 already there."
    assert document_count(campaign) == 2


def test_other_text_under_a_known_id_needs_replace(campaign):
    bring(campaign, "a\told text\n")
    with pytest.raises(Refusal, match=r"part1.tsv, line 2: .* document 'a' .*--replace"):
        bring(campaign, "b\tmore text\na\tnew text\n")
    assert texts(campaign) == {"a": "old text"}
    bring(campaign, "b\tmore text\na\tnew text\n", replace=True)
    assert texts(campaign) == {"a": "new text", "b": "more text"}
    assert document_count(campaign) == 2


def test_an_error_late_in_an_import_leaves_nothing(campaign, monkeypatch):
    monkeypatch.setattr(module, "ROWS_A_TRANSACTION", 1)
    with pytest.raises(Refusal, match=r"part2.tsv, line 1: Document 'a' comes again"):
        bring(campaign, "a\tone text\nb\ttwo texts\n", "a\tanother text\n")
    assert Document.objects.count() == 0


def test_a_replacement_that_is_cut_short_leaves_every_old_text(campaign, monkeypatch):
    bring(campaign, "a\told one\nb\told two\n")
    monkeypatch.setattr("campaigns.documents.importing.ROWS_A_TRANSACTION", 1)

    def die_halfway(step, share_done=None):
        if step.startswith("Stored 1"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        bring(campaign, "a\tnew one\nb\tnew two\n", replace=True, progress=die_halfway)
    assert texts(campaign) == {"a": "old one", "b": "old two"}


def test_an_import_under_way_does_not_show(campaign):
    seen = []
    bring(campaign, "a\tone\n", "b\ttwo\n", progress=lambda *_: seen.append(texts(campaign)))
    assert seen[-1] == {}
    assert texts(campaign) == {"a": "one", "b": "two"}
