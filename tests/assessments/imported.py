"""Putting grades into a campaign from a few lines of text, and reading its qrels back."""

from assessments.judgments.import_qrels import import_qrels
from assessments.judgments.qrels import official_qrels
from poolhouse_core.formats.files import InputFile


def bring(campaign, text, name="qrels.txt", **settings):
    return import_qrels(campaign=campaign, files=[InputFile.of(name, text.encode())], **settings)


def grade_in_turn(campaign, grades, **settings):
    """Topic 1's documents d0, d1, ...; a dot leaves one out."""
    lines = [f"1 0 d{place} {grade}\n" for place, grade in enumerate(grades) if grade != "."]
    return bring(campaign, "".join(lines), **settings)


def official(campaign):
    return {
        (topic, document): grade for topic, document, grade, *_ in official_qrels(campaign).rows()
    }


def scale(campaign):
    return list(campaign.grades.values_list("value", flat=True))
