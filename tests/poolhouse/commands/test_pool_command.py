from tests.program import Program
from tests.samples import run_text


def test_a_budget_is_previewed_and_then_built(poolhouse, tmp_path):
    for tag, ranking in {"x": "a b c", "y": "d b e"}.items():
        (tmp_path / f"{tag}.run").write_text(run_text(tag, {"1": ranking}))
    poolhouse("create", "Rivers")
    poolhouse("import", "Rivers", "runs", *tmp_path.glob("*.run"))
    assert poolhouse("pool", "Rivers", "--hours", 0.034, "--preview").splitlines() == [
        "depth,pairs,pairs_a_topic,judgments_to_make,hours",
        "2,3,3,3,0.0",
    ]
    built = poolhouse("pool", "Rivers", "--budget", 4)
    assert built == "The depth-2 pool has 3 pairs in 1 topic; 3 are new.\n"


def test_a_simulation_needs_no_database(tmp_path):
    poolhouse = Program(tmp_path / "data")
    for tag, ranking in {"x": "a b", "y": "b a"}.items():
        (tmp_path / f"{tag}.run").write_text(run_text(tag, {"1": ranking}))
    (tmp_path / "qrels").write_text("1 0 a 1\n")
    options = "--strategy", "decisive", "--depth", 2, "--budget", 2
    printed = poolhouse("simulate", *options, tmp_path / "qrels", *tmp_path.glob("*.run"))
    assert printed.splitlines()[1] == "decisive,2,2,1,1.0"
    assert not poolhouse.folder.exists()
