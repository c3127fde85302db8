import pytest
from scipy import stats

from evaluation.releases.publishing import publish
from evaluation.releases.store import make_release
from pooling.runs.importing import import_runs
from tests.evaluation.comparing.contest import PAGES, TOPICS, download, qrels, words
from tests.samples import add_qrels, add_run, file

PATHS = ["compare", "compare/curves", "compare/differences", "compare/topic"]


def test_the_best_two_are_compared_unless_others_are_chosen(runs, as_organizer):
    [row] = download(as_organizer, "compare")
    expected = stats.ttest_rel([1, 1, 5 / 6, 1 / 4], [3 / 4, 1 / 4, 5 / 6, 1 / 2])
    assert (row["run_a"], row["run_b"], row["difference"]) == (
        "strong",
        "=1+1",
        pytest.approx(0.1875),
    )
    assert row["p_value"] == pytest.approx(expected.pvalue)
    assert "strong scores 0.1875 higher than =1+1 in MAP" in words(as_organizer, "compare")
    [row] = download(as_organizer, "compare", run=runs[2].pk)
    assert (row["run_a"], row["run_b"]) == ("strong", "<i>$weak$")
    assert len(download(as_organizer, "compare", run="all")) == 3
    assert len(download(as_organizer, "compare", run="all", baseline=runs[1].pk)) == 2


def test_topics_go_from_the_largest_win_to_the_largest_loss(runs, as_organizer):
    rows = download(as_organizer, "compare", table="topics")
    assert [(row["topic"], row["winner"]) for row in rows] == [
        ("2", "strong"),
        ("1", "strong"),
        ("3", None),
        ("a/b&c", "=1+1"),
    ]


def test_a_curve_averages_interpolated_precision_over_topics(runs, as_organizer):
    rows = download(as_organizer, "compare", table="curves")
    strong = [row["precision"] for row in rows if row["run"] == "strong"]
    assert strong == pytest.approx([3.5 / 4] * 6 + [2 / 3] * 5)


def test_only_a_document_that_moved_has_a_share_in_the_difference(runs, as_organizer):
    rows = download(as_organizer, "compare/topic", topic="1")
    assert [tuple(row.values()) for row in rows] == [
        ("gold", 1, 1, 1, 0),
        ("silver", 2, 4, 1, 0.25),
        ("dust", 3, 2, 0, 0),
        ("ash", None, 3, None, 0),
    ]


@pytest.mark.parametrize("measure", ["AP", "nDCG@10", "P@2", "RR", "Bpref", "Judged@2"])
def test_the_shares_add_up_to_the_difference(runs, as_organizer, measure):
    pair = {"a": runs[1].pk, "b": runs[2].pk, "measure": measure}
    for topic in download(as_organizer, "compare", table="topics", **pair):
        rows = download(as_organizer, "compare/topic", topic=topic["topic"], **pair)
        assert sum(row["share_of_difference"] for row in rows) == pytest.approx(topic["difference"])


def test_a_runs_name_stays_text(runs, as_organizer):
    assert "'=1+1" in words(as_organizer, "compare", format="csv")
    for path in PATHS:
        shown = words(as_organizer, path, a=runs[2].pk, b=runs[0].pk, run="all", topic="3")
        assert "<i>" not in shown
        assert "&lt;i&gt;$weak$" in shown or path == "compare/differences"


def test_a_release_keeps_its_comparison(runs, campaign, as_organizer):
    before = download(as_organizer, "compare")
    make_release(campaign=campaign, name="v1")
    add_qrels(campaign, qrels(dust=1), assessor="second")
    assert download(as_organizer, "compare", release="v1") == before
    assert download(as_organizer, "compare") != before


@pytest.mark.parametrize("path", PATHS)
def test_nothing_is_open_before_publishing(runs, as_assessor, as_outsider, as_visitor, path):
    clients = as_assessor, as_outsider, as_visitor
    assert [client.get(f"{PAGES}/{path}/").status_code for client in clients] == [404, 404, 302]


def test_rankings_grades_and_text_each_open_by_their_own_choice(runs, campaign, as_outsider):
    def seen(**opened):
        publish(campaign=campaign, **opened)
        shown = words(as_outsider, "compare") + words(as_outsider, "compare/topic", topic="1")
        shown += words(as_outsider, "compare/topic", topic="1", format="csv")
        secrets = ["silver", "grade 0", "Contribution", "share_of_difference"]
        secrets += ['class="relevant"', "The text of document"]
        return [secret in shown for secret in secrets]

    assert seen() == [False] * 6
    assert seen(rankings=True) == [True, False, False, False, False, False]
    assert seen(rankings=True, qrels=True) == [True, True, True, True, True, False]
    assert seen(rankings=True, text=True) == [True, False, False, False, False, True]


@pytest.mark.parametrize("path", PATHS)
def test_anonymous_teams_stay_so(runs, campaign, as_organizer, as_visitor, path):
    publish(campaign=campaign, rankings=True, anonymous=True)
    assert "strong" in words(as_organizer, path)
    response = as_visitor.get(f"{PAGES}/{path}/")
    assert response.status_code == 200
    assert "strong" not in response.text + response.get("Content-Disposition", "")


def test_a_measure_that_needs_the_collections_size_says_so(runs, as_organizer):
    assert "documents in the collection" in words(
        as_organizer, "compare", measure="Accuracy", format="csv"
    )


def test_a_visitor_gets_only_published_measures_and_bounded_work(runs, campaign, as_visitor):
    publish(campaign=campaign)
    assert "P@1 is not published here" in words(as_visitor, "compare", measure="P@1")
    heavy = {"run": "all", "test": "randomization", "trials": 1_000_000}
    assert "more testing than a page can do" in words(as_visitor, "compare", **heavy)
    assert "more testing than a page can do" in words(as_visitor, "compare", format="csv", **heavy)
    for number in range(18):
        add_run(campaign, f"copy{number}", {"1": f"gold x{number}"})
    assert "at most 20 runs" in words(as_visitor, "compare", run="all")


def test_a_set_is_compared_on_set_measures_only(runs, campaign, as_organizer):
    rows = "".join(f"{topic},gold\n" for topic in TOPICS)
    import_runs(campaign=campaign, files=[file("bag.csv", f"topic,document\n{rows}")])
    bag = campaign.runs.get(ranked=False).pk
    assert "bag is an unranked set" in words(as_organizer, "compare", run=bag)
    assert len(download(as_organizer, "compare", run="all")) == 3
    assert len(download(as_organizer, "compare", run="all", measure="SetF")) == 6
    shown = words(as_organizer, "compare/topic", a=bag, b=runs[0].pk, measure="SetR", topic="1")
    assert "An unranked set is listed in arbitrary order" in shown


@pytest.mark.parametrize(
    "query",
    ["run=0", "run=x", "a=-1", "test=z", "trials=1e9", "seed=-1", "measure=?", "format=xls"],
)
def test_a_bad_address_is_refused(runs, as_organizer, query):
    assert as_organizer.get(f"{PAGES}/compare/?{query}").status_code == 400


@pytest.mark.parametrize("path", ["compare", "soundness"])
def test_an_early_campaign_is_told_what_it_lacks(campaign, as_organizer, path):
    assert "the campaign has none" in words(as_organizer, path)
    add_run(campaign, "one", {"1": "a"})
    add_run(campaign, "two", {"1": "b"})
    assert "Nothing is judged yet" in words(as_organizer, path)
