import pytest

from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.runs import read_new_runs
from poolhouse_core.formats.topics import read_topics
from poolhouse_core.ranking import rank
from poolhouse_core.refusal import Refusal


def csv(text):
    return InputFile.of("file.csv", text.encode())


@pytest.mark.parametrize(("count", "ids"), [(9, ["sofa", "lamp"]), (3, ["sofa", "lamp", "Total"])])
def test_a_total_is_not_a_query_unless_it_is_no_sum(count, ids):
    table = read_topics(csv(f"query,count\nsofa,7\nlamp,2\nTotal,{count}\n"))
    assert [topic.id for topic in table.topics] == ids


def test_the_first_comma_of_a_sentence_does_not_end_an_id():
    with pytest.raises(Refusal, match="No header names"):
        read_topics(csv("If it rains, do rivers flood\nIn spring, do they rise\n"))


def test_a_products_model_and_score_neither_divide_nor_order_quepids_run():
    [run] = read_new_runs(
        csv("Case ID,Query Text,Doc ID,Doc Position,model,score\n4,tv,a,1,X,2\n4,tv,b,2,Y,5\n")
    )
    assert rank(run.frame)["document"].to_list() == ["a", "b"]
    assert run.documents[0].fields == {"model": "X"}
