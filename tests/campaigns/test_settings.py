import pytest

from assessments.models import Judgment
from campaigns.models import BlobPart, Campaign, Document
from campaigns.scale import ScaleStep, name_grades
from poolhouse_core.refusal import Refusal
from poolhouse_core.tables import csv_lines
from pooling.pools.build import build_pool
from tests.samples import add_documents, add_qrels, add_run

GRADED = [ScaleStep(0, "No"), ScaleStep(1, "Partly"), ScaleStep(2, "Fully")]


def scale(campaign):
    return list(campaign.grades.values_list("value", "name"))


def test_qrels_extend_the_scale_until_it_is_named(campaign):
    add_qrels(campaign, "1 0 a 2\n")
    assert [value for value, _ in scale(campaign)] == [0, 1, 2]
    name_grades(campaign=campaign, steps=GRADED, threshold=2)
    with pytest.raises(Refusal, match="line 2"):
        add_qrels(campaign, "1 0 b 1\n1 0 c 3\n")
    assert Judgment.objects.count() == 1


@pytest.mark.parametrize(
    ("steps", "threshold"), [(GRADED, 3), (GRADED[1:], 1), ([*GRADED, ScaleStep(2, "Again")], 1)]
)
def test_a_scale_that_cannot_work_is_refused(campaign, steps, threshold):
    with pytest.raises(Refusal):
        name_grades(campaign=campaign, steps=steps, threshold=threshold)
    assert scale(campaign) == [(0, "Not relevant"), (1, "Relevant")]


def test_deleting_needs_the_name_and_takes_everything(campaign, as_organizer):
    add_run(campaign, "x", {"1": "a b"})
    add_documents(campaign, "a")
    add_qrels(campaign, "1 0 a 1\n")
    build_pool(campaign=campaign, depth=2)
    as_organizer.post("/c/rivers/settings/delete/", {"confirmation": "yes"})
    assert Campaign.objects.count() == 1
    as_organizer.post("/c/rivers/settings/delete/", {"confirmation": "Rivers"})
    assert [model.objects.count() for model in (Campaign, Judgment, Document, BlobPart)] == [0] * 4


def test_text_that_looks_like_a_formula_stays_text_in_csv():
    assert list(csv_lines([["=1+1", "-x", -2, "a,b", "@c\rd"]])) == [
        '\'=1+1,\'-x,-2,"a,b","\'@c\rd"\n'
    ]
