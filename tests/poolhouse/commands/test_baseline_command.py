import csv
import io

import pytest


def table(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_vaswanis_three_files_reach_a_map_of_028(poolhouse, shared_data, tmp_path):
    poolhouse("create", "V")
    files = {"topics": "query-text.trec", "documents": "doc-text.trec", "qrels": "qrels"}
    for kind, name in files.items():
        poolhouse("import", "V", kind, shared_data / "vaswani" / name)
    assert poolhouse("baseline", "V", "bm25") == "Added 1 run.\n"
    [row] = table(poolhouse("export", "V", "leaderboard", "-m", "AP"))
    assert row["run"] == "bm25-title"
    assert 0.28 <= float(row["AP"]) < 0.30

    plot = tmp_path / "sweep.pdf"
    thresholds = "--threshold", 0, "--threshold", 2
    low, high, *_, phrases, _ = table(
        poolhouse("baseline", "V", "sweep", *thresholds, "--plot", plot)
    )
    assert float(low["recall"]) > float(high["recall"]) + 0.2
    assert float(phrases["precision"]) > 3 * float(low["precision"])
    assert plot.read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("form", ["original", "trec-xml"])
def test_cranfield_goes_from_its_files_to_a_leaderboard(poolhouse, shared_data, form):
    poolhouse("create", "C")
    poolhouse("import", "C", "collection", shared_data / "cranfield" / form, "--map-ids")
    poolhouse("baseline", "C", "bm25")
    [row] = table(poolhouse("export", "C", "leaderboard", "-m", "AP", "-m", "nDCG@10"))
    # With the topics misaligned, it would be near 0.
    assert float(row["AP"]) > 0.28


def test_boolean_queries_come_from_a_file_and_a_slip_changes_nothing(poolhouse, tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    poolhouse("create", "E")
    poolhouse("import", "E", "topics", write("t.tsv", "1\tsolar power\n"))
    poolhouse("import", "E", "documents", write("d.tsv", "d1\tsolar roof\nd2\tsolar farm\n"))
    slip = poolhouse.attempt("baseline", "E", "boolean", "--queries", write("q.tsv", "1\t(solar\n"))
    assert slip.returncode == 1
    assert "q.tsv, line 1: Topic 1: ( at character 1 is never closed." in slip.stderr
    poolhouse("baseline", "E", "boolean", "--queries", write("q.tsv", "1\tsolar NOT farms\n"))
    poolhouse("pool", "E", "--depth", 10)
    assert poolhouse("export", "E", "pool") == "1\td1\n"
