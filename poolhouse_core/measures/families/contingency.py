from collections.abc import Sequence

from poolhouse_core.measures.family import Trec, family
from poolhouse_core.measures.hits import Floats, Integers, Values, ratio
from poolhouse_core.measures.rankings import Rankings
from poolhouse_core.refusal import Refusal


@family(
    "True positives",
    "The number of relevant documents returned.",
    names=("NumRelRet", "TP"),
    trec=(Trec("num_rel_ret"),),
    example="TP",
    summary="sum",
    is_set_measure=True,
)
def true_positives(rankings: Rankings) -> Integers:
    return rankings.relevant.count


@family(
    "False positives",
    "The number of documents returned that are not relevant or not judged.",
    names=("FP",),
    example="FP",
    summary="sum",
    is_set_measure=True,
    higher_is_better=False,
)
def false_positives(rankings: Rankings) -> Integers:
    return rankings.retrieved - rankings.relevant.count


@family(
    "False negatives",
    "The number of relevant documents not returned.",
    names=("FN",),
    example="FN",
    summary="sum",
    is_set_measure=True,
    higher_is_better=False,
)
def false_negatives(rankings: Rankings) -> Integers:
    return rankings.relevant_in_qrels - rankings.relevant.count


@family(
    "True negatives",
    "The number of documents in the collection that are neither relevant nor returned.",
    names=("TN",),
    example="TN",
    summary="sum",
    is_set_measure=True,
    needs_collection_size=True,
)
def true_negatives(rankings: Rankings) -> Values:
    rest = _rest_of_collection(rankings)
    if (shortfall := -int(rest.min(initial=0))) > 0:
        size = rankings.collection_size or 0
        raise Refusal(
            f"The collection's size is given as {size:,}, but one topic has "
            f"{size + shortfall:,} documents that are returned or relevant. Correct the size."
        )
    return rest


@family(
    "Accuracy",
    "The share of the collection rightly returned or rightly left out, on which returning nothing "
    "scores almost 100%.",
    names=("Accuracy",),
    example="Accuracy",
    is_set_measure=True,
    needs_collection_size=True,
)
def accuracy(rankings: Rankings) -> Floats:
    right = rankings.relevant.count + true_negatives.compute(rankings)
    return right / float(rankings.collection_size or 1)


@family(
    "Fallout",
    "The share of the collection's non-relevant documents that were returned.",
    names=("Fallout",),
    example="Fallout",
    is_set_measure=True,
    needs_collection_size=True,
    higher_is_better=False,
)
def fallout(rankings: Rankings) -> Floats:
    wrong = false_positives.compute(rankings)
    return ratio(wrong, wrong + true_negatives.compute(rankings))


@family(
    "Utility",
    "A weighted sum of the true positives, false positives, false negatives and true negatives, "
    "by default the first minus the second.",
    names=("Utility",),
    trec=(Trec("utility", "weights"),),
    example="utility",
    is_set_measure=True,
)
def utility(rankings: Rankings, weights: Sequence[float] = (1, -1, 0, 0)) -> Values:
    a, b, c, d = weights
    return (
        a * true_positives.compute(rankings)
        + b * false_positives.compute(rankings)
        + c * false_negatives.compute(rankings)
        + d * _rest_of_collection(rankings)
    )


def _rest_of_collection(rankings: Rankings) -> Values:
    # Without a size trec_eval counts from 0, which shifts every run's utility alike.
    returned_or_relevant = rankings.retrieved + false_negatives.compute(rankings)
    return float(rankings.collection_size or 0) - returned_or_relevant
