import random
import shutil
import sqlite3
from contextlib import closing

import pytest

from campaigns.documents.importing import import_documents
from poolhouse.ops.backup import take_backup
from tests.program import ForkedProgram
from tests.samples import add_documents, add_qrels, file, run_text

EXPORTS = ["topics", "pool", "qrels", "judgments", "leaderboard"]


def fill(program, folder):
    texts = {
        "topics": "1\triver floods\n2\tdeltas of the Nile\n",
        "documents": "a\tThe river rose.\nb\tДунав, 河川\n",
        "runs": run_text("x", {"1": "a b", "2": "b"}),
        "qrels": "1 0 b 1\n2 0 b 2\n",
    }
    program("create", "rivers")
    for kind, text in texts.items():
        (folder / kind).write_text(text, encoding="utf-8")
        program("import", "rivers", kind, folder / kind)
    program("pool", "rivers", "--depth", 2)


def exports(program):
    return [program("export", "rivers", what) for what in EXPORTS]


@pytest.fixture(scope="module")
def backed_up(tmp_path_factory, copy_of_empty):
    folder = tmp_path_factory.mktemp("backup")
    program = ForkedProgram(copy_of_empty())
    fill(program, folder)
    program("backup", folder / "backup")
    return program, folder / "backup", exports(program)


def test_a_backup_moves_to_postgresql_and_back(backed_up, postgres_url, poolhouse, tmp_path):
    _, backup, expected = backed_up
    moved = ForkedProgram(tmp_path / "moved", DATABASE_URL=postgres_url)
    assert moved("restore", backup) == "Restored 1 campaign and 2 judgments.\n"
    moved("create", "numbered after the restored ones")
    moved("backup", tmp_path / "second")
    poolhouse("restore", tmp_path / "second")
    assert exports(poolhouse) == expected
    assert moved("export", "rivers", "leaderboard") == expected[-1]


def random_id(size):
    """PostgreSQL compresses what it indexes, so a repeated letter would fit at any length."""
    noise = random.Random(1)
    return "".join(chr(noise.randrange(0x4E00, 0x9FA0)) for _ in range(size // 3)) + "a" * (
        size % 3
    )


def test_postgresql_holds_the_longest_ids(postgres_url, tmp_path):
    program, id = ForkedProgram(tmp_path / "data", DATABASE_URL=postgres_url), random_id(2500)
    program("create", "rivers")
    texts = {"runs": f"query,rank,url,title\n{id},1,{id},Page\n", "qrels": f"{id} 0 {id} 1\n"}
    for kind, text in texts.items():
        (tmp_path / kind).write_text(text, encoding="utf-8")
        program("import", "rivers", kind, tmp_path / kind)
    assert program("export", "rivers", "pool") == f"{id}\t{id}\n"


@pytest.mark.parametrize(
    ("noun", "table", "column", "old"),
    [
        ("topic", "campaigns_topic", "key", "2"),
        ("document", "campaigns_document", "key", "a"),
        ("document", "assessments_judgment", "document", "b"),
    ],
)
def test_a_longer_id_stays_on_sqlite_and_says_why(
    backed_up, postgres_url, poolhouse, tmp_path, noun, table, column, old
):
    backup, id = shutil.copy(backed_up[1], tmp_path / "backup"), random_id(9000)
    with closing(sqlite3.connect(backup)) as database, database:
        database.execute(f"UPDATE {table} SET {column} = ? WHERE {column} = ?", [id, old])
    moved = ForkedProgram(tmp_path / "moved", DATABASE_URL=postgres_url)
    said = moved.attempt("restore", backup).stderr
    assert f"In the campaign rivers, the {noun} id '{id[:77]}...' has 9,000 bytes" in said
    assert "Traceback" not in said
    assert moved("restore", backed_up[1]) == "Restored 1 campaign and 2 judgments.\n"
    assert poolhouse("restore", backup) == "Restored 1 campaign and 2 judgments.\n"


def test_neither_command_overwrites_anything(backed_up):
    program, backup, _ = backed_up
    assert "already holds data" in program.attempt("restore", backup).stderr
    assert "exists already" in program.attempt("backup", backup).stderr


def test_a_backup_of_the_wrong_folder_fails(poolhouse, tmp_path):
    result = poolhouse.attempt("backup", tmp_path / "backup")
    assert (result.returncode, (tmp_path / "backup").exists()) == (1, False)
    assert f"nothing to back up in {poolhouse.folder}." in result.stderr


def test_a_cut_off_backup_is_refused(backed_up, poolhouse, tmp_path):
    whole = backed_up[1].read_bytes()
    (tmp_path / "cut").write_bytes(whole[: len(whole) // 2])
    assert "not a whole Poolhouse backup" in poolhouse.attempt("restore", tmp_path / "cut").stderr


def test_changes_during_a_backup_are_in_it_whole(transactional_db, campaign, tmp_path, monkeypatch):
    add_documents(campaign, "a")
    add_qrels(campaign, "1 0 a 0\n")

    def go_on_working(step, share_done=None):
        if step == "Taking the snapshot":
            add_qrels(campaign, "1 0 a 1\n")
            import_documents(
                campaign=campaign, files=[file("d.tsv", "a\tnew text\n")], replace=True
            )

    take_backup(path=tmp_path / "backup", progress=go_on_working)
    with closing(sqlite3.connect(tmp_path / "backup")) as backup:
        found = [
            backup.execute(f"SELECT {column} FROM {table} ORDER BY id").fetchall()
            for table, column in [
                ("assessments_judgment", "grade"),
                ("assessments_officialgrade", "grade"),
                ("campaigns_document", "text"),
            ]
        ]
    assert found == [[(0,), (1,)], [(1,)], [("new text",)]]


def test_an_upgrade_on_sqlite_backs_up_first_and_newer_data_is_refused(poolhouse, tmp_path):
    poolhouse("create", "rivers")
    poolhouse("manage", "migrate", "sessions", "zero")
    assert "Upgrading the database" in poolhouse.attempt("list").stderr
    (copy,) = poolhouse.folder.glob("before-upgrade-*.sqlite3")
    assert ForkedProgram(tmp_path / "new")("restore", copy).startswith("Restored 1 campaign")

    with closing(sqlite3.connect(poolhouse.folder / "poolhouse.sqlite3")) as database, database:
        database.execute(
            "INSERT INTO django_migrations VALUES (999, 'pooling', '9_x', '2100-01-01')"
        )
    assert "newer Poolhouse" in poolhouse.attempt("list").stderr
