"""Parsing measure names, in the spelling of ir_measures or of trec_eval."""

import re
from collections.abc import Hashable, Iterable
from functools import cache, lru_cache

from poolhouse_core.measures.catalogue import catalogue
from poolhouse_core.measures.family import Family, Trec
from poolhouse_core.measures.measure import Measure
from poolhouse_core.measures.parameters import read_parameter
from poolhouse_core.refusal import Refusal

IR_MEASURES_NAME = re.compile(
    r"(?P<root>[\w-]+)\s*(?:\((?P<before>[^()]*)\))?\s*"
    r"(?:@(?P<at>[^()@]*)(?:\((?P<after>[^()]*)\))?)?"
)
# A comma starts a new argument only if a name and an equals sign follow.
NEXT_ARGUMENT = re.compile(r",(?=\s*[A-Za-z_]+\s*=)")
EXCLUSIVE_PARAMETERS = {"beta", "alpha", "beta_squared"}

TREC_NAME = re.compile(r"(?P<root>\w+?)(?:[._](?P<text>[-+.\d][^@(]*|p=[^@(]*))?")

# The order of trec_eval's rows.
ORDER = (
    *("runid", "num_q", "num_ret", "num_rel", "num_rel_ret", "map", "gm_map", "Rprec", "bpref"),
    *("recip_rank", "iprec_at_recall", "P", "relstring", "recall", "infAP", "gm_bpref"),
    *("Rprec_mult", "utility", "11pt_avg", "binG", "G", "dcg", "ideal_dcg", "ndcg", "ndcg_rel"),
    *("Rndcg", "ndcg_cut", "map_cut", "relative_P", "success", "set_P", "set_relative_P"),
    *("set_recall", "set_map", "set_F", "num_nonrel_judged_ret", "rbp", "rbp_resid", "unj"),
)
# Text that only `poolhouse eval` prints, as opposed to numbers.
TEXT_ROWS = ("runid", "relstring")
UNSUPPORTED = re.compile(r"(all_)?prefs(_.*)?|qrels_jg|\w+_avgjg([._].*)?")
# trec_eval's names for groups of rows.
_GROUPS = {
    "official": ORDER[: ORDER.index("P") + 1],
    "set": (*ORDER[:5], "utility", *(name for name in ORDER if name.startswith("set_"))),
    "all_trec": tuple(name for name in ORDER if name not in ("dcg", "ideal_dcg")),
}
_NEW_IN_10 = ("rbp", "rbp_resid", "unj")
GROUP_NAMES = tuple(_GROUPS)

MAX_NAME_LENGTH = 300


@cache
def named_families() -> dict[str, Family]:
    spellings = {trec.name.lower(): family for family in catalogue() for trec in family.trec}
    return spellings | {name.lower(): family for family in catalogue() for name in family.names}


def parse_ir_measures(name: str) -> Measure | None:
    """An ir_measures name, in any case: AP, P@10, nDCG(dcg=exp-log2)@20. None if it is unknown."""
    parts = IR_MEASURES_NAME.fullmatch(name)
    if not parts or not (family := named_families().get(parts["root"].lower())):
        return None
    listed = ",".join(filter(None, (parts["before"], parts["after"])))
    pairs = [text.partition("=")[::2] for text in NEXT_ARGUMENT.split(listed) if text.strip()]
    if parts["at"] is not None:
        pairs.append((_after_at(family), parts["at"]))

    arguments: dict[str, Hashable] = {}
    for spaced, text in pairs:
        key = spaced.strip()
        if key not in family.parameters:
            valid = ", ".join(family.parameters) or "none"
            raise Refusal(f"{parts['root']} has no parameter {key!r}. It takes: {valid}.")
        if key in arguments:
            raise Refusal(f"The measure {name!r} sets {key} twice. Keep one.")
        arguments[key] = read_parameter(key, text, name)
    if len(conflicting := sorted(EXCLUSIVE_PARAMETERS & arguments.keys())) > 1:
        raise Refusal(f"The measure {name!r} sets both {' and '.join(conflicting)}. Keep one.")
    for key in family.own_parameters.keys() - family.defaults().keys() - arguments.keys():
        raise Refusal(f"The measure {name!r} needs its {key}, as in {family.example}.")
    return Measure(name, name, family, tuple(sorted(arguments.items())))


def _after_at(family: Family) -> str:
    return next((key for key in ("recall", "multiple") if key in family.parameters), "cutoff")


@cache
def trec_families() -> dict[str, tuple[Family, Trec]]:
    return {trec.name: (family, trec) for family in catalogue() for trec in family.trec}


def parse_trec(name: str) -> list[Measure] | None:
    """A name as trec_eval takes it (P.5,10) or prints it (P_5). None if it is unknown."""
    parts = TREC_NAME.fullmatch(name)
    if not parts or parts["root"] not in trec_families():
        return None
    family, trec = trec_families()[parts["root"]]
    text = parts["text"] or trec.each
    if text is None:
        return [Measure(name, name, family, trec=trec)]
    if trec.parameter is None:
        raise Refusal(f"{trec.name} takes no parameters, so {name!r} is not a measure.")
    if trec.each is None:
        value = read_parameter(trec.parameter, text.removeprefix("p="), name)
        return [Measure(name, f"{trec.name}_{text}", family, ((trec.parameter, value),), trec)]

    items = text.split(",")
    measures = []
    for item in items:
        if trec.parameter == "cutoff":
            # trec_eval reads 23.4 as 23.
            value = read_parameter("cutoff", re.sub(r"(?<=\d)\.\d*$", "", item), name)
            label = f"{trec.name}_{value}"
        else:
            value = read_parameter(trec.parameter, item, name)
            label = f"{trec.name}_{value:.2f}"
        spelled = name if len(items) == 1 else label
        measures.append(Measure(spelled, label, family, ((trec.parameter, value),), trec))
    return measures


def members(group: str, compat: int) -> list[str]:
    """The rows of a group, or none if there is no such group."""
    return [name for name in _GROUPS.get(group, ()) if compat >= 10 or name not in _NEW_IN_10]


def parse_measure(name: str) -> Measure:
    """The one measure of that name."""
    first, *others = parse_measures([name])
    if others:
        raise Refusal(
            f"{name!r} stands for {len(others) + 1} measures. Name one, such as {others[0].name}."
        )
    return first


def estimated_by(measure: Measure) -> Measure:
    """The measure that is estimated, such as AP for xinfAP. Any other is returned unchanged."""
    if not measure.is_estimate:
        return measure
    root = measure.family.estimates
    name = re.sub(r"^\w+", "R" if root == "SetR" and "@" in measure.name else root, measure.name)
    return parse_measure(name)


def parse_measures(names: Iterable[str], compat: int = 10) -> list[Measure]:
    """The measures in the order named, with lists (P.5,10) and groups (all_trec) written out."""
    stripped = [name.strip() for name in names]
    named = {name: _parse(name) for name in stripped if name not in GROUP_NAMES}
    # As in trec_eval, parameters given for a member of a group replace the group's defaults.
    replaced = {m.trec.name for each in named.values() for m in each if m.trec and m.arguments}
    measures: list[Measure] = []
    for name in stripped:
        measures += named.get(name, ())
        for member in members(name, compat):
            if member not in replaced and member not in TEXT_ROWS:
                measures += _parse(member)
    return list(dict.fromkeys(measures))


@lru_cache(maxsize=1024)
def _parse(name: str) -> tuple[Measure, ...]:
    if len(name) > MAX_NAME_LENGTH:
        raise Refusal(f"A measure's name can have at most {MAX_NAME_LENGTH} characters.")
    if UNSUPPORTED.fullmatch(name):
        raise Refusal(
            f"{name} is not supported: Poolhouse scores graded judgments, "
            "not preference judgments or judgment groups."
        )
    if name.partition(".")[0] in TEXT_ROWS:
        raise Refusal(f"{name} is text that `poolhouse eval` prints, not a measure.")
    if measures := parse_trec(name):
        return tuple(measures)
    if measure := parse_ir_measures(name):
        return (measure,)
    raise Refusal(f"There is no measure {name!r}. The nearest are {', '.join(_nearest(name))}.")


def _nearest(name: str) -> list[str]:
    """Valid names like this one, keeping its cutoff where they can take it."""
    from difflib import SequenceMatcher

    number = re.search(r"(?<=\D)[1-9]\d{0,8}$", name)
    suffix = number[0] if number else "10"
    candidates = list(GROUP_NAMES)
    for family in catalogue():
        candidates.append(family.example)
        for root in family.names:
            if family.own_parameters.keys() == family.defaults().keys():
                candidates.append(root)
            if "cutoff" in family.parameters and family.example.count(".") == 0:
                candidates.append(f"{root}@{suffix}")
        for trec in family.trec:
            candidates.append(f"{trec.name}_{suffix}" if trec.parameter == "cutoff" else trec.name)

    def distance(candidate: str) -> float:
        return -SequenceMatcher(None, name.lower(), candidate.lower()).ratio()

    return sorted(dict.fromkeys(candidates), key=distance)[:3]
