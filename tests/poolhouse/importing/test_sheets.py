"""A sheet of web results that is uploaded in the wrong place, or again."""

import pytest

from assessments.queue.progress import summary
from evaluation.releases.store import make_release
from poolhouse_core.formats.options import ReadOptions
from poolhouse_core.refusal import Refusal
from pooling.pools.build import build_pool
from pooling.pools.entries import pool_lines
from pooling.runs.editing import update_run
from pooling.runs.reencode import ranked_again
from tests.assessments.judging import Desk
from tests.poolhouse.importing.steps import bring, grades, titles
from tests.samples import add_run

SHEET = "engine,query,rank,url,title\nAlpha,ice,1,a,A\nAlpha,ice,2,b,B\nBeta,ice,1,b,B\n"
LONGER = SHEET.replace("Alpha,ice,1,a,A", "Alpha,ice,1,c,C") + "Alpha,mud,1,b,B\nBeta,mud,1,d,D\n"


def runs(campaign):
    return dict(campaign.runs.values_list("name", "withdrawn"))


@pytest.mark.parametrize("what", ["topics", "documents", "qrels"])
def test_another_import_names_the_right_one(campaign, what):
    with pytest.raises(Refusal, match=f"hold runs, not {what}. Use `poolhouse import Rivers runs`"):
        bring(campaign, what, SHEET)
    assert titles(campaign) == {}


def test_naming_the_columns_overrules_that(campaign):
    bring(campaign, "topics", SHEET, options=ReadOptions(columns=("title=query",)))
    assert titles(campaign) == {"ice": "ice"}


def test_an_update_pools_the_new_results_and_keeps_judgments_and_releases(campaign, assessor):
    bring(campaign, "runs", SHEET, team="North")
    update_run(run=campaign.runs.get(name="Alpha"), description="By hand", priority=3)
    Desk(campaign, assessor).finish(1)
    make_release(campaign=campaign, name="first")
    frozen = campaign.releases.get().runs.values_list("run", "rankings_blob")
    before = set(frozen)

    report = bring(campaign, "runs", LONGER, replace=True)
    assert report.summary == "Added 0 runs and updated 2."
    assert report.notes[-1].startswith("Every result is pooled")
    assert runs(campaign) == {
        "Alpha (version 1)": True,
        "Beta (version 1)": True,
        "Alpha": False,
        "Beta": False,
    }
    alpha = campaign.runs.get(name="Alpha")
    assert (alpha.team.name, alpha.description, alpha.priority) == ("North", "By hand", 3)
    assert "".join(pool_lines(campaign)) == "ice\tb\nice\tc\nmud\tb\nmud\td\n"
    assert (grades(campaign), summary(campaign).left) == ({("ice", "a"): 1, ("ice", "b"): 1}, 3)
    earlier = campaign.runs.filter(withdrawn=True).values_list("pk", "rankings_blob")
    assert before == set(frozen.all()) == set(earlier)


def test_an_update_can_go_back_to_an_earlier_file_and_repeats_nothing(campaign):
    for text in (SHEET, LONGER, SHEET, SHEET):
        bring(campaign, "runs", text, replace=True)
    assert (campaign.runs.count(), campaign.runs.get(name="Alpha").line_count) == (6, 2)


def test_without_the_flag_no_run_is_touched_and_a_note_names_it(campaign):
    bring(campaign, "runs", SHEET, "engines.csv")
    report = bring(campaign, "runs", LONGER, "engines.csv")
    assert runs(campaign) == dict.fromkeys(["Alpha", "Beta", "engines", "engines-2"], False)
    assert any("already had Alpha, Beta" in note and "--replace" in note for note in report.notes)


def test_a_pool_that_the_organizer_cut_stays(campaign):
    bring(campaign, "runs", SHEET)
    build_pool(campaign=campaign, depth=1)
    report = bring(campaign, "runs", LONGER, replace=True)
    assert "".join(pool_lines(campaign)) == "ice\ta\nice\tb\n"
    assert report.notes[-1].startswith("Build the pool again")


def test_a_file_updates_its_own_run_where_files_share_a_tag(campaign):
    add_run(campaign, "tool", {"1": "a"})
    bring(campaign, "runs", "1 Q0 b 1 1 tool\n", "second.txt")
    bring(campaign, "runs", "1 Q0 c 1 1 tool\n", "second.txt", replace=True)
    assert runs(campaign) == {"tool": False, "second (version 1)": True, "second": False}


def test_a_stored_file_is_read_again_as_it_was_stored(campaign):
    sheet = "Provider,query,rank,url\nAlpha,ice,1,a\nBeta,ice,1,b\n"
    bring(campaign, "runs", sheet)
    assert ranked_again(campaign.runs.get(name="Beta"), [])["document"].to_list() == ["b"]
    # As an earlier version stored it: merged, and with no word on the column.
    merged = campaign.runs.get(name="Alpha")
    merged.read_options["columns"] = []
    assert ranked_again(merged, [])["document"].to_list() == ["b", "a"]
