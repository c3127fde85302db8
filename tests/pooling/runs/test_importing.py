import errno
import gzip
import threading

import pytest
import zstandard

from campaigns.models import BlobPart
from campaigns.storage import blobs
from poolhouse_core.formats.files import InputFile
from poolhouse_core.refusal import Refusal
from pooling.runs import store
from pooling.runs.editing import update_run
from pooling.runs.importing import import_runs
from pooling.runs.store import load_runs
from tests.samples import add_run, add_topics, file, run_text


def stored_ranking(campaign, name, topic):
    runs, runset = load_runs(campaign)
    codes = runset[topic].ranking([run.name for run in runs].index(name))
    return runset[topic].documents.gather(codes).to_list()


def names(campaign):
    return sorted(campaign.runs.values_list("name", flat=True))


def test_a_run_is_ranked_by_score_then_by_id_descending(campaign):
    text = "1 Q0 d10 1 2 r\n1 Q0 low 2 1 r\n1 Q0 d9 3 2 r\n1 Q0 top 4 3 r\n"
    import_runs(campaign=campaign, files=[file("r", text)])
    assert stored_ranking(campaign, "r", "1") == ["top", "d9", "d10", "low"]


def test_a_later_run_leaves_the_codes_of_earlier_ones_true(campaign):
    add_run(campaign, "early", {"1": "a b", "2": "b"})
    add_run(campaign, "late", {"2": "c a b", "3": "a", "1": "z b"})
    assert stored_ranking(campaign, "early", "1") == ["a", "b"]
    assert stored_ranking(campaign, "early", "3") == []
    assert stored_ranking(campaign, "late", "1") == ["z", "b"]
    assert stored_ranking(campaign, "late", "2") == ["c", "a", "b"]


def test_two_imports_at_once_do_not_share_codes(campaign, monkeypatch):
    put = blobs.put

    def let_another_import_in(*arguments):
        monkeypatch.setattr(store.blobs, "put", put)
        add_run(campaign, "quick", {"1": "x y"})
        return put(*arguments)

    monkeypatch.setattr(store.blobs, "put", let_another_import_in)
    add_run(campaign, "slow", {"1": "a y b"})
    assert stored_ranking(campaign, "quick", "1") == ["x", "y"]
    assert stored_ranking(campaign, "slow", "1") == ["a", "y", "b"]


def test_the_original_file_is_kept(campaign):
    text = run_text("r", {"1": "a b"}).encode()
    import_runs(campaign=campaign, files=[InputFile.of("r.gz", gzip.compress(text))])
    kept = blobs.get(campaign.runs.get().file_blob)
    assert zstandard.ZstdDecompressor().stream_reader(kept).read() == text


@pytest.mark.parametrize(
    ("line", "cause"),
    [("1 Q0 a 2 1 r", "repeated"), ("1 Q0 b 2 high r", "high"), ("1 Q0 b", "column")],
)
def test_a_file_with_an_error_stores_nothing_and_names_the_line(campaign, line, cause):
    report = import_runs(campaign=campaign, files=[file("bad", f"1 Q0 a 1 2 r\n{line}\n")])
    (error,) = report.outcomes[0].errors
    assert error.startswith("bad, line 2:")
    assert cause in error
    assert (names(campaign), BlobPart.objects.count()) == ([], 0)


def test_good_files_are_stored_beside_a_bad_one(campaign):
    files = [file("bad", "1 Q0 a 1 x bad\n"), file("good", run_text("good", {"1": "a"}))]
    report = import_runs(campaign=campaign, files=files)
    assert report.summary == "Added 1 run; 1 file had errors."
    assert names(campaign) == ["good"]


def test_runs_are_named_by_file_where_tags_collide_or_vary(campaign):
    files = [
        file("one.txt", run_text("same", {"1": "a"})),
        file("two.txt", run_text("same", {"1": "b"})),
        file("mixed.txt", "1 Q0 a 1 2 x\n1 Q0 b 2 1 y\n"),
        file("other.txt", run_text("alone", {"1": "c"})),
    ]
    import_runs(campaign=campaign, files=files)
    assert names(campaign) == ["alone", "mixed", "one", "two"]


def test_a_changed_file_never_replaces_a_run_and_the_same_file_adds_none(campaign):
    add_run(campaign, "r", {"1": "a"})
    add_run(campaign, "r", {"1": "a"})
    assert names(campaign) == ["r"]
    add_run(campaign, "r", {"1": "b"})
    assert names(campaign) == ["r", "r-2"]
    assert stored_ranking(campaign, "r", "1") == ["a"]


def test_notes_cover_missing_extra_and_nearly_matching_topics(campaign):
    add_topics(campaign, "051", "052", "7")
    missing, extra, near = add_run(campaign, "r", {"51": "a", "7": "a", "900": "a"}).notes
    assert "No results for 2 topics (051, 052)" in missing
    assert "2 topics not in the campaign (51, 900)" in extra
    assert "51 (not 051)" in near


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("1 Q0 a 1 1 r\n1 Q0 b 2 2 r\n", "Ranks disagree with scores in 1 topic (1)"),
        ("1 Q0 a 1 1 r\n1 Q0 b 2 1 r\n", "Tied scores"),
        ("1 Q0 a 0 2 r\n1 Q0 b 0 1 r\n", None),
        ("1 Q0 a 1 2 r\n1 Q0 b 2 1 r\n2 Q0 a 1 9 r\n", None),
    ],
)
def test_notes_say_where_ranks_and_scores_disagree(campaign, text, note):
    import_runs(campaign=campaign, files=[file("r", text)])
    notes = campaign.runs.get().notes
    assert notes[0].startswith(note) if note else notes == []


def test_teams_come_from_a_table_by_file_or_run(campaign):
    files = [file(f"runs/{tag}.txt", run_text(tag, {"1": "a"})) for tag in ("x", "y", "z")]
    teams = file("runs.csv", "file,run,team\nruns/x.txt,,North\n,y,South\n")
    import_runs(campaign=campaign, files=files, teams=[teams], team="Rest")
    found = dict(campaign.runs.values_list("name", "team__name"))
    assert found == {"x": "North", "y": "South", "z": "Rest"}


def test_a_table_of_teams_reaches_stored_runs_but_takes_none_from_another_team(campaign):
    add_run(campaign, "theirs", {"1": "a"}, team="West")
    add_run(campaign, "nobodys", {"1": "a"})
    again = [file("runs/x.txt", run_text("x", {"1": "a"}))]
    import_runs(campaign=campaign, files=again, team="Wrong")
    teams = file("runs.csv", "file,run,team\nruns/x.txt,,North\n,nobodys,South\n,theirs,East\n")
    report = import_runs(campaign=campaign, files=again, teams=[teams])
    assert report.summary == "Added 0 runs; set the team of 2 stored runs."
    found = campaign.runs.values_list("name", "team__name")
    assert dict(found) == {"x": "North", "nobodys": "South", "theirs": "West"}
    import_runs(campaign=campaign, files=[teams])
    assert dict(found.all())["theirs"] == "East"


def test_results_with_a_team_column_are_a_run(campaign):
    results = file("teams.csv", "team,run,qid,docno,score\nNorth,x,1,a,2\n")
    import_runs(campaign=campaign, files=[results])
    assert names(campaign) == ["x"]


def test_a_run_cannot_take_the_name_of_another(campaign):
    add_run(campaign, "one", {"1": "a"})
    with pytest.raises(Refusal, match="Another run is called one"):
        update_run(run=add_run(campaign, "two", {"1": "a"}), name="one")


def test_a_failure_to_store_leaves_no_thread_reading(campaign, monkeypatch):
    def fill_the_disk(campaign, contents):
        next(contents)
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("campaigns.storage.blobs.put_many", fill_the_disk)
    files = [file(f"r{n}", run_text(f"r{n}", {"1": "a b"})) for n in range(20)]
    before = set(threading.enumerate())
    with pytest.raises(OSError, match="No space") as failure:
        import_runs(campaign=campaign, files=files)
    assert failure.value.errno == errno.ENOSPC
    assert set(threading.enumerate()) <= before
