import gc
import gzip
import io
import tarfile
import tempfile
import zipfile

import pytest
import xlsxwriter

from poolhouse_core.formats.files import InputFile, find_files
from poolhouse_core.formats.problems import InputError


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return packed.getvalue()


def tarred(members, **headers):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, data in members.items():
            entry = tarfile.TarInfo(name)
            entry.pax_headers = headers
            if isinstance(data, str):
                entry.type, entry.linkname, data = tarfile.SYMTYPE, data, b""
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return packed.getvalue()


def contents(data):
    return [(file.name, file.read()) for file in list(find_files([InputFile.of("all", data)]))]


either_archive = pytest.mark.parametrize("pack", [zipped, tarred])


def test_a_folder_gives_its_files_in_order_without_hidden_ones(tmp_path):
    for name in ("b", "a/z", ".git/config", "a/.DS_Store", "~$open.xlsx"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    assert [file.text() for file in find_files([tmp_path])] == ["a/z", "b"]


@either_archive
def test_an_archive_gives_its_members_in_order_unpacked(pack):
    large = b"line\n" * 500_000
    members = {"runs/b.gz": gzip.compress(b"two"), "runs/a": large, "__MACOSX/runs/a": b"junk"}
    assert contents(pack(members)) == [("all/runs/a", large), ("all/runs/b.gz", b"two")]


def test_archives_inside_archives_are_opened():
    data = zipped({"x.tgz": tarred({"a": b"one"}), "y.zip": zipped({"b": b"two"})})
    assert contents(data) == [("all/x.tgz/a", b"one"), ("all/y.zip/b", b"two")]


def test_a_workbook_is_not_taken_for_an_archive():
    xlsxwriter.Workbook(data := io.BytesIO()).close()
    assert [file.name for file in find_files([InputFile.of("b", data.getvalue())])] == ["b"]


def test_a_tar_writes_only_to_a_folder_of_its_own_and_follows_no_link(tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    (tmp_path / "private").write_text("private")
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    data = tarred({"../../escaped": b"one", "link": str(tmp_path / "private")})
    assert contents(data) == [("all/../../escaped", b"one")]
    gc.collect()
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["private", "scratch"]


def test_a_damaged_file_does_not_hide_its_neighbours():
    data = zipped({"a.gz": b"\x1f\x8bnonsense", "b": b"two"})
    damaged, sound = find_files([InputFile.of("all", data)])
    assert sound.read() == b"two"
    with pytest.raises(InputError, match="damaged"):
        damaged.read()


@either_archive
def test_an_archive_cut_short_is_refused(pack):
    with pytest.raises(InputError, match="damaged or cut short"):
        contents(pack({"a": str(list(range(100_000))).encode()})[:-6])


@either_archive
@pytest.mark.parametrize(("limit", "enough"), [("MEMBERS", 3), ("BYTES", 300_000)])
def test_an_archive_past_a_limit_is_refused(pack, limit, enough, monkeypatch):
    data = pack(dict.fromkeys("abc", b"x" * 50_000))
    monkeypatch.setenv(f"POOLHOUSE_MAX_ARCHIVE_{limit}", str(enough))
    assert len(contents(data)) == 3
    monkeypatch.setenv(f"POOLHOUSE_MAX_ARCHIVE_{limit}", str(enough // 3))
    with pytest.raises(InputError, match=f"raise POOLHOUSE_MAX_ARCHIVE_{limit}"):
        contents(data)


def test_archives_nested_too_deeply_are_refused():
    data = zipped({"a": zipped({"b": zipped({"c": b"three deep"})})})
    assert contents(data) == [("all/a/b/c", b"three deep")]
    with pytest.raises(InputError, match="more than 3 deep"):
        contents(zipped({"one more": data}))


def test_a_tar_header_of_megabytes_is_refused():
    with pytest.raises(InputError, match="a header is too long"):
        contents(tarred({"a": b"one"}, comment="x" * 3_000_000))
