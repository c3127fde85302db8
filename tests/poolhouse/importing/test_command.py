import csv
import io


def test_cranfield_reaches_a_leaderboard_by_following_the_messages(poolhouse, shared_data):
    folder = shared_data / "cranfield/original"
    poolhouse("create", "c")
    poolhouse("import", "c", "topics", folder / "cran.qry")
    poolhouse("import", "c", "documents", folder / "cran.all.1400")
    poolhouse("baseline", "c", "bm25")
    refused = poolhouse.attempt("import", "c", "qrels", folder / "cranqrel")
    assert refused.returncode == 1
    assert "--map-ids" in refused.stderr
    poolhouse("import", "c", "qrels", folder / "cranqrel", "--map-ids")
    [row] = csv.DictReader(io.StringIO(poolhouse("export", "c", "leaderboard", "-m", "AP")))
    # With the topics matched by their numbers it would be near 0.
    assert float(row["AP"]) > 0.27
    assert "1\ttopic\t365\t225\n" in poolhouse("ids", "c", "--pairs")


def test_a_run_is_updated_and_ids_kept_apart_are_reopened(poolhouse, tmp_path):
    poolhouse("create", "c")
    (tmp_path / "topics").write_text("051\tfloods\n")
    poolhouse("import", "c", "topics", tmp_path / "topics")
    for document in "ab":
        (tmp_path / "run").write_text(f"51 Q0 {document} 1 1 r\n")
        said = poolhouse("import", "c", "runs", tmp_path / "run", "--replace", "--keep-ids")
    assert said == "Added 0 runs and updated 1.\n"
    assert poolhouse("ids", "c", "--reopen") == "The ids are listed as mismatched again.\n"
    assert poolhouse("ids", "c", "--map").startswith("Mapped 1 topic id in the run r")
