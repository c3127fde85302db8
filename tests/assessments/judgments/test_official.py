import pytest

from assessments.judgments.derive import derive_pairs
from assessments.models import Source

KINDS = {1: "person", 2: "person", 3: "person", 4: "import", 5: "import", 6: "model", 7: "model"}


@pytest.mark.parametrize(
    ("judgments", "official"),
    [
        ([(1, "real", 3), (2, "real", 1)], (1, "people")),
        ([(1, "real", 0), (2, "real", 3), (3, "real", 2)], (2, "people")),
        ([(1, "real", 0), (1, "real", 2), (4, "real", 1)], (2, "people")),
        ([(1, "adjudication", 1), (2, "adjudication", 3), (1, "real", 0)], (3, "adjudication")),
        ([(1, "adjudication", 3), (1, "adjudication", None), (2, "real", 0)], (0, "people")),
        ([(1, "adjudication", 3), (3, "adjudication", None), (2, "real", 0)], (0, "people")),
        ([(4, "real", 1), (5, "real", 0), (4, "real", 2), (6, "real", 3)], (2, "import")),
        ([(4, "real", 1), (5, "real", 0), (5, "real", None)], (1, "import")),
        ([(1, "real", 2), (1, "real", None), (6, "real", 1), (7, "real", 0)], (1, "model")),
        ([(1, "training", 1), (1, "check", 1), (7, "real", 1)], None),
        ([(1, "real", 1), (2, "real", -1)], (1, "people")),
        ([(4, "real", 1), (5, "real", -1), (2, "real", -1)], (1, "import")),
        ([(4, "real", -1), (6, "real", 2)], (2, "model")),
        ([(4, "real", -1), (7, "real", 2)], (-1, "import")),
    ],
)
def test_the_official_grade(campaign, judgments, official):
    """Of the two models, only the first is opted in. No grade undoes a judgment."""
    topic = campaign.topics.create(key="1")
    sources = {
        number: Source.objects.create(
            campaign=campaign, kind=kind, name=number, opted_in=number == 6
        )
        for number, kind in KINDS.items()
    }
    for source, purpose, grade in judgments:
        verdict = "undone" if grade is None else "graded"
        said = {"purpose": purpose, "grade": grade, "verdict": verdict}
        topic.judgments.create(document="d", source=sources[source], **said)
    derive_pairs(campaign, topic.pk, ["d"])
    assert topic.official_grades.values_list("grade", "basis").first() == official
