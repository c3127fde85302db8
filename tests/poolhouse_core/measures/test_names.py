import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from poolhouse_core.measures import catalogue, parse_measure, parse_measures
from poolhouse_core.refusal import Refusal


@pytest.mark.parametrize(
    "spellings",
    [
        "map AP MAP ap Map",
        "P.10 P_10 P@10 p@10 Precision@10 P(cutoff=10)",
        "recall.100 recall_100 R@100 recall@100",
        "ndcg_cut.10 ndcg_cut_10 nDCG@10 ndcg@10 NDCG@10 nDCG(dcg='log2')@10",
        "map_cut_100 AP@100 map@100",
        "recip_rank RR MRR",
        "P(rel=2)@10 P@10(rel=2) P(rel=2,cutoff=10)",
        "ndcg.1=1,2=3 ndcg_1=1,2=3 nDCG(gains={2:3,1:1})",
        "set_F SetF F1 SetF(beta=1)",
        "iprec_at_recall..3 iprec_at_recall_0.30",
        "rbp rbp.p=0.9 rbp_p=0.9",
    ],
)
def test_spellings_mean_one_measure_and_keep_their_own_names(spellings):
    measures = [parse_measure(name) for name in spellings.split()]
    assert len({measure.meaning for measure in measures}) == 1
    assert [measure.name for measure in measures] == spellings.split()


def test_lists_and_families_are_written_out_in_the_order_named():
    names = [measure.name for measure in parse_measures(["P.10,5", " AP ", "success", "AP"])]
    assert names == ["P_10", "P_5", "AP", "success_1", "success_5", "success_10"]


def test_parameters_replace_a_groups_defaults():
    names = [measure.name for measure in parse_measures(["official", "P.7"])]
    assert [name for name in names if name.startswith("P")] == ["P.7"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("ndgc@20", "The nearest are nDCG@20"),
        ("recip_rnk", "The nearest are recip_rank"),
        ("P10", "P@10"),
        ("P", "stands for 9 measures. Name one, such as P_10"),
        ("Success", "needs its cutoff, as in Success@10"),
        ("P@0", "cutoff must be a whole number from 1"),
        ("P@1e99", "cutoff must be a whole number from 1"),
        ("P@2.5", "cutoff must be a whole number from 1"),
        ("IPrec@30", "recall must be a number from 0 to 1"),
        ("SetF(beta=nan)", "beta must be a number from 0 up"),
        ("SetF(beta=2,alpha=0.5)", "sets both alpha and beta"),
        ("P(cutoff=5)@10", "sets cutoff twice"),
        ("nDCG(rel=2)", "no parameter 'rel'. It takes: cutoff, gains, dcg, judged_only"),
        ("map.10", "map takes no parameters"),
        ("utility.1,2", "four numbers"),
        ("prefs_simp", "not supported"),
        ("P_avgjg.5", "not supported"),
        ("runid", "not a measure"),
        ("x" * 301, "at most 300 characters"),
    ],
)
def test_a_name_that_is_not_one_measure_is_refused_with_the_way_out(name, message):
    with pytest.raises(Refusal, match=message):
        parse_measure(name)


@pytest.mark.parametrize(
    ("name", "explanation"),
    [
        ("P@5", "The share of the top 5 places that hold a relevant document."),
        (
            "Judged(judged_only=False)@10",
            "The share of the documents returned that have been judged; only the top 10 count.",
        ),
        (
            "SetP(rel=2)",
            "The share of the documents returned that are relevant; relevant means grade 2 or "
            "higher.",
        ),
    ],
)
def test_an_explanation_speaks_of_the_parameters_chosen(name, explanation):
    assert parse_measure(name).explanation == explanation


def test_a_cutoff_makes_a_set_measure_need_an_order():
    assert parse_measure("SetF").is_set_measure
    assert not parse_measure("SetF@10").is_set_measure


@settings(max_examples=400)
@given(
    st.sampled_from([name for family in catalogue() for name in family.spellings]),
    st.lists(st.sampled_from([*"@._(),={}:-015%", "rel=", "gains=", "p=", "inf"]), max_size=7),
)
def test_any_name_is_either_explained_or_refused(root, rest):
    try:
        measures = parse_measures([root + "".join(rest)])
    except Refusal:
        return
    for measure in measures:
        assert measure.explanation.endswith(".")
        assert "%" not in measure.label
