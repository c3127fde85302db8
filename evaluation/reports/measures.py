"""The measures that a run's report shows.

Readers cannot add to them: P@1, P@2 and so on for one topic would spell out its qrels.
"""

from campaigns.models import Campaign
from evaluation.leaderboard import leaderboard_measures
from evaluation.measures import Measure, parse_measure, parse_measures
from evaluation.measures.families.interpolated import ELEVEN_LEVELS
from evaluation.models import Release
from evaluation.releases import collection_size_at

AP, SET_F = parse_measures(["AP", "SetF"])
RETURNED, RELEVANT, FOUND = parse_measures(["NumRet", "NumRel", "NumRelRet"])
USUAL = parse_measures(
    [
        *("AP", "gm_map", "nDCG@10", "nDCG", "P@10", "Rprec", "RR", "Bpref", "R@100", "R@1000"),
        *("SetF", "SetP", "SetR", "Judged@10", "Judged", "NumRet", "NumRel", "NumRelRet"),
    ]
)
WITH_A_SIZE = parse_measures(["Accuracy", "Fallout"])

CURVE = [parse_measure(f"IPrec@{level}") for level in ELEVEN_LEVELS]
REGIONS = parse_measures(["IPrecLow", "IPrecMid", "IPrecHigh", "IPrecAvg"])
CUTOFFS = (1, 2, 3, 5, 10, 15, 20, 30, 50, 100, 200, 500, 1000)
PRECISIONS = [parse_measure(f"P@{cutoff}") for cutoff in CUTOFFS]
RECALLS = [parse_measure(f"R@{cutoff}") for cutoff in CUTOFFS]
FALSE_ALARM_RATE, FALSE_ALARMS = parse_measures(["FalseAlarmRate", "FalseAlarms"])


def listed_measures(campaign: Campaign, release: Release | None) -> list[Measure]:
    """The campaign's own choice, then the usual ones that it lacks."""
    own = [
        each
        for each in leaderboard_measures(campaign, release)
        if campaign.measures or each.is_estimate
    ]
    meanings = {measure.meaning for measure in own}
    usual = USUAL + WITH_A_SIZE if collection_size_at(campaign, release) else USUAL
    return own + [measure for measure in usual if measure.meaning not in meanings]


def topic_measures(campaign: Campaign, release: Release | None) -> list[Measure]:
    return list(dict.fromkeys([*listed_measures(campaign, release), *USUAL]))


def report_measures(campaign: Campaign, release: Release | None) -> list[Measure]:
    drawn = [*CURVE, *REGIONS, *PRECISIONS, *RECALLS, FALSE_ALARM_RATE, FALSE_ALARMS]
    return list(dict.fromkeys([*topic_measures(campaign, release), *drawn]))
