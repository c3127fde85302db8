from assessments.judgments.qrels import official_qrels
from evaluation.scores.campaign import live_scores
from poolhouse.importing.parts import import_part
from poolhouse_core.measures import parse_measure
from tests.samples import file


def bring(campaign, what, text, name=None, **settings):
    files = [file(name or f"{what}.txt", text)]
    return import_part(campaign=campaign, what=what, files=files, **settings)


def titles(campaign):
    return dict(campaign.topics.values_list("key", "title"))


def grades(campaign):
    return {(topic, id): grade for topic, id, grade, *_ in official_qrels(campaign).rows()}


def scores(campaign, name="AP"):
    campaign.refresh_from_db()
    measure = parse_measure(name)
    found = live_scores(campaign, [measure])
    return dict(zip((run.name for run in found.runs), found.summary(measure).tolist(), strict=True))
