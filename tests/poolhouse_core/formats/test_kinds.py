import pytest

from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.kinds import kinds_of
from poolhouse_core.formats.options import DEFAULTS


@pytest.mark.parametrize(
    ("name", "text", "kinds"),
    [
        ("a.csv", "engine,query,rank,url,title\nA,q,1,http://a,Page\n", "runs"),
        ("a.csv", "engine,query,rank,url\nA,q,1,http://a\n", "runs topics"),
        ("a.csv", "query,url,title\nq,http://a,Page\n", "runs qrels"),
        ("a.csv", "qid,docno,rank,text\n1,a,1,Ice\n", "runs documents"),
        ("a.csv", "query,docid,rating\nq,a,1\n", "qrels topics"),
        ("a.csv", "qid,docno,model,score\n1,a,m,1\n", "runs qrels"),
        ("a.tsv", "query-id\tcorpus-id\tscore\n1\ta\t2\n", "qrels"),
        ("a.tsv", "query-id\tcorpus-id\tscore\n1\ta\t2.5\n", "runs qrels"),
        ("a", "1 Q0 a 1 2.5 r\n", "runs"),
        ("a", "1 0 a 1\n", "qrels"),
        ("a", "1\ta\t17.5\n1\tb\t9\n", "runs qrels"),
        ("a", '{"1": {"a": 1, "b": 0}}', "qrels runs"),
        ("a", '{"1": ["a", "b"]}', "runs qrels"),
        ("a", "<top>\n<num> 1\n<title> floods\n</top>\n", "topics"),
        ("a", "<DOC><DOCNO>a</DOCNO>Ice</DOC>\n", "documents"),
        ("a.csv", "qid,query\n1,floods\n", "topics"),
        ("a.csv", "docid,title,text\na,Ice,It melts\n", "documents"),
        ("a.jsonl", '{"_id": "a", "text": "Ice"}\n', "topics documents"),
        ("corpus.jsonl", '{"_id": "a", "text": "Ice"}\n', "documents"),
        ("a.tsv", "1\triver floods\n", "topics documents"),
        ("a.txt", "1 covid 19\n2 apollo 11\n", ""),
        ("a.txt", "query\nfloods\n", ""),
        ("a.html", "<html><question>Why?</question></html>", ""),
        ("a.csv", "qid,query,item,score\n1,q,a,2\n", ""),
        ("a.csv", "qid,query,url\n1,q,http://a\n", ""),
        ("a", "", ""),
    ],
)
def test_what_a_file_holds(name, text, kinds):
    assert kinds_of(InputFile.of(name, text.encode()), DEFAULTS) == kinds.split()
