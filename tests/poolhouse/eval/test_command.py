import gzip
import json
import subprocess
import sys
import zipfile

import pytest

QRELS = "1 0 a 1\n1 0 b 0\n2 0 c 2\n"
GOOD = "1 Q0 a 1 2 good\n1 Q0 b 2 1 good\n2 Q0 c 1 1 good\n"
POOR = "1 Q0 b 1 2 poor\n1 Q0 a 2 1 poor\n2 Q0 x 1 1 poor\n"
FIRST_TOPIC_ONLY = "1 Q0 a 1 2 short\n"


@pytest.fixture(autouse=True)
def files(tmp_path):
    for name, text in {
        "qrels": QRELS,
        "good": GOOD,
        "poor": POOR,
        "short": FIRST_TOPIC_ONLY,
    }.items():
        (tmp_path / name).write_text(text)


def rows(result):
    return [" ".join(line.split()) for line in result.stdout.splitlines()]


def test_trec_evals_names_come_in_its_order_and_the_others_as_asked(run_eval):
    assert run_eval("-m RR -m P.2 -m 'AP(rel=2)' -m num_ret -m P_2 qrels poor").stdout == (
        "num_ret               \tall\t3\n"
        "P_2                   \tall\t0.2500\n"
        "RR                    \tall\t0.2500\n"
        "AP(rel=2)             \tall\t0.0000\n"
    )


def test_flags_may_be_bundled_long_or_last(run_eval):
    result = run_eval("-qn --level_for_rel=2 -R qrels -T trec_results qrels good -mmap")
    assert rows(result) == ["map 1 0.0000", "map 2 1.0000"]


@pytest.mark.parametrize(
    ("arguments", "stdin"),
    [("qrels -", POOR), ("- poor", QRELS), ("qrels -", gzip.compress(POOR.encode(), mtime=0))],
    ids=["run", "qrels", "gzipped run"],
)
def test_either_file_may_be_standard_input(run_eval, arguments, stdin):
    assert rows(run_eval(f"-m map {arguments}", stdin)) == ["map all 0.2500"]


def test_several_runs_are_told_apart_by_a_runid_row(run_eval):
    assert rows(run_eval("-m map qrels poor good")) == [
        "runid all poor",
        "map all 0.2500",
        "runid all good",
        "map all 1.0000",
    ]


def test_runs_that_share_a_tag_go_by_their_files(run_eval):
    result = run_eval("-m AP --format csv qrels poor a.txt b.txt", **{"a.txt": GOOD, "b.txt": GOOD})
    assert result.stdout == "run,AP\npoor,0.25\na,1.0\nb,1.0\n"


def test_an_archive_is_read_without_its_list_of_teams(run_eval, tmp_path):
    with zipfile.ZipFile(tmp_path / "runs.zip", "w") as archive:
        archive.writestr("one.gz", gzip.compress(GOOD.encode()))
        archive.writestr("two.json", '{"1": {"a": 1}, "2": {"x": 1}}')
        archive.writestr("runs.csv", "file,team\none.gz,red\n")
    assert run_eval("-m AP --format csv qrels runs.zip").stdout == "run,AP\ngood,1.0\ntwo,0.5\n"


def test_the_readers_options_reach_the_file_that_they_are_meant_for(run_eval):
    result = run_eval(
        "-m map --form list --grades yes=1,no=0 words order",
        words="1 0 a yes\n1 0 b no\n",
        order="1 b\n1 a\n",
    )
    assert rows(result) == ["map all 0.5000"]


def test_csv_has_a_row_per_topic_and_keeps_formulas_inert(run_eval):
    result = run_eval("-q -m NumRet -m P@3 --format csv qrels -", GOOD.replace("good", "=A1"))
    assert result.stdout.splitlines() == [
        "run,topic,NumRet,P@3",
        "'=A1,1,2,0.3333333333333333",
        "'=A1,2,1,0.3333333333333333",
        "'=A1,all,3,0.3333333333333333",
    ]


def test_json_has_null_where_a_topic_does_not_count(run_eval):
    result = run_eval("-q -l2 -m FalseAlarms --format json qrels good")
    per_topic = {"1": {"FalseAlarms": 2}, "2": {"FalseAlarms": None}}
    assert json.loads(result.stdout) == [
        {"run": "good", "means": {"FalseAlarms": 2}, "per_topic": per_topic}
    ]


def test_a_table_lists_runs_down_the_page_or_one_runs_measures(run_eval):
    assert run_eval("-m AP -m NumRet --format table qrels good poor").stdout == (
        "run       AP  NumRet\ngood  1.0000       3\npoor  0.2500       3\n"
    )
    assert run_eval("-m AP -m NumRet --format table qrels good").stdout == (
        "run       good\nAP      1.0000\nNumRet       3\n"
    )


def test_version_9_leaves_a_skipped_topic_out_with_a_note(run_eval):
    result = run_eval("--compat 9 -m map qrels short")
    assert rows(result) == ["map all 1.0000"]
    assert "short has nothing for 1 of the 2 judged topics ('2')" in result.stderr


def test_version_9_prints_no_rows_for_a_skipped_topic_that_it_counts(run_eval):
    assert rows(run_eval("--compat 9 -c -q -m map qrels short")) == [
        "map 1 1.0000",
        "map all 0.5000",
    ]


def test_the_collections_size_gives_accuracy(run_eval):
    assert rows(run_eval("-N 10 -m Accuracy qrels good")) == ["Accuracy all 0.9500"]


@pytest.mark.parametrize(
    ("arguments", "stdin", "message"),
    [
        ("qrels good short", None, "Pass -c to score them as 0"),
        ("-c qrels -", "001 Q0 a 1 1 r\n", "topic '001' looks like '1'"),
        ("-c qrels -", "7 Q0 a 1 1 r\n", "no topic in common with the qrels: it has '7'"),
        ("qrels good -", GOOD + "2 Q0 d 2 high good\n", "standard input, line 4"),
        ("qrels -", "topic,document\n1,a\n2,c\n", "neither ranks nor scores"),
        ("- -", QRELS, "only once"),
        (". good", None, "the qrels must be one"),
        ("qrels absent", None, "absent"),
        ("-m Fallout qrels good", None, "Give it with -N"),
        ("-m mapp qrels good", None, "The nearest are MAP"),
        ("-m runid --format csv qrels good", None, "Name a measure"),
        ("-m all_prefs qrels good", None, "not supported"),
        ("-R qrels_jg qrels good", None, "not supported"),
        ("-Z means qrels good", None, "not supported"),
    ],
)
def test_a_refusal_says_why_and_prints_no_scores(run_eval, arguments, stdin, message):
    result = run_eval(arguments, stdin)
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


def test_an_unranked_set_gets_set_measures(run_eval):
    result = run_eval("-m SetP qrels -", "topic,document\n1,a\n1,b\n2,c\n")
    assert rows(result) == ["SetP all 0.7500"]


@pytest.mark.parametrize(
    ("judged", "returned", "hint"),
    [
        (["FT-1"], ["ft-1"], "'ft-1' looks like 'FT-1'"),
        (["0042", "1400"], ["42", "1400"], "'42' looks like '0042'"),
        (["a"], ["b"], "returns no document that the qrels list"),
    ],
)
def test_documents_spelled_differently_are_pointed_out(run_eval, judged, returned, hint):
    qrels = "".join(f"1 0 {document} 1\n" for document in judged)
    run = "".join(f"1 Q0 {document} 1 1 r\n" for document in returned)
    result = run_eval("-m map qrels run", qrels=qrels, run=run)
    assert result.exit_code == 0
    assert hint in result.stderr


def test_a_collection_that_pads_some_ids_costs_no_search_for_near_misses(run_eval, monkeypatch):
    monkeypatch.delattr("poolhouse_core.scorer.mismatches.near_misses")
    ids = [f"FBIS3-{number}" for number in range(1, 2000)]
    ids += [f"LA010189-{number:04}" for number in range(1, 200)]
    qrels = "".join(f"1 0 {document} 1\n" for document in ids)
    result = run_eval("-m P.2 qrels run", qrels=qrels, run="1 Q0 LA010189-0001 1 1 r\n")
    assert (rows(result), result.stderr) == (["P_2 all 0.5000"], "")


def test_a_run_that_finds_only_non_relevant_documents_gets_no_note(run_eval):
    result = run_eval("-m map qrels -", "1 Q0 b 1 1 r\n2 Q0 x 1 1 r\n")
    assert (rows(result), result.stderr) == (["map all 0.0000"], "")


def test_the_measures_can_be_listed(run_eval):
    assert "P@10 The share of the top k places" in " ".join(rows(run_eval("--list-measures")))


def test_it_loads_neither_django_nor_a_database(tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "poolhouse", "eval", "qrels", "good"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert "polars" in imported
    assert not imported & {"django", "sqlite3", "scipy", "pandas"}


def test_the_stated_differences_from_ir_measures(poolhouse, tmp_path):
    (tmp_path / "qrels").write_text("1 0 a 1\n1 0 b 0\n")
    (tmp_path / "run").write_text("1 Q0 a 1 1 r\n1 Q0 b 2 1 r\n")
    flags = ["-m", "RR@10", "-m", "Accuracy", "-N", 10, "--format", "csv"]
    printed = poolhouse("eval", *flags, tmp_path / "qrels", tmp_path / "run")
    assert printed.splitlines() == ["run,RR@10,Accuracy", "r,0.5,0.9"]
