import bz2
import gzip
import lzma
import os
import pickle
import threading

import pytest
import zstandard

from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.problems import InputError

TEXT = "".join(f"{number} café\n" for number in range(30_000)).encode()
PACKERS = [gzip.compress, bz2.compress, lzma.compress, zstandard.compress]


@pytest.mark.parametrize("pack", [bytes, *PACKERS])
def test_packing_is_told_by_content_not_by_name(pack):
    assert InputFile.of("run.txt", pack(TEXT)).read() == TEXT


@pytest.mark.parametrize("pack", PACKERS)
def test_packed_files_that_were_joined_are_read_whole(pack):
    assert InputFile.of("run", pack(b"one\n") + pack(b"two\n")).read() == b"one\ntwo\n"


@pytest.mark.parametrize("pack", PACKERS)
def test_a_packed_file_cut_short_is_refused(pack):
    with pytest.raises(InputError, match="run: The file is damaged or cut short"):
        InputFile.of("run", pack(TEXT)[:-20]).read()


def with_long_window(data):
    """As `zstd --long=31` packs its standard input."""
    settings = zstandard.ZstdCompressionParameters(window_log=31)
    packer = zstandard.ZstdCompressor(compression_params=settings).compressobj()
    return packer.compress(data) + packer.flush()


def test_zstd_may_start_with_a_skippable_frame_or_declare_a_long_window():
    skippable = b"\x50\x2a\x4d\x18\4\0\0\0size"
    as_pzstd = skippable + zstandard.compress(b"one\n") + skippable + zstandard.compress(b"two\n")
    assert InputFile.of("run", as_pzstd).read() == b"one\ntwo\n"
    assert InputFile.of("run", with_long_window(TEXT)).read() == TEXT


def test_a_long_window_may_fill_only_so_far_except_in_a_corpus(monkeypatch):
    monkeypatch.setenv("POOLHOUSE_MAX_WINDOW_BYTES", "4000000")
    text = TEXT * 20
    assert InputFile.of("run", zstandard.compress(text)).read() == text
    file = InputFile.of("run", with_long_window(text))
    with pytest.raises(InputError, match="Unpacking the file takes more than 4,000,000 bytes"):
        file.read()
    with file.open() as corpus:
        assert corpus.read() == text


def test_the_byte_order_mark_goes_and_line_ends_become_one_kind():
    assert InputFile.of("a", b"\xef\xbb\xbfa\r\nb\rc\n").text() == "a\nb\nc\n"


@pytest.mark.parametrize("encoding", ["latin-1", "cp1252", "utf-16"])
def test_another_encoding_is_read_once_named(encoding):
    assert InputFile.of("a", "café\n".encode(encoding)).read(encoding) == "café\n".encode()


def test_a_stray_byte_is_reported_with_its_line_and_the_option():
    with pytest.raises(InputError, match=r"a, line 30002: The text is not UTF-8.*--encoding"):
        InputFile.of("a", TEXT + b"fine\ncaf\xe9\n").read()


@pytest.mark.parametrize("encoding", ["klingon", "hex", "a\0b"])
def test_an_unknown_encoding_is_refused(encoding):
    with pytest.raises(InputError, match="There is no encoding called"):
        InputFile.of("a", b"text").read(encoding)


def test_a_missing_file_is_refused_when_read(tmp_path):
    with pytest.raises(InputError, match="gone: No such file"):
        InputFile.at(tmp_path / "gone").read()


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_can_be_read_more_than_once(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[b"once"], daemon=True).start()
    file = InputFile.at(pipe)
    assert (file.read(), file.read()) == (b"once", b"once")


@pytest.mark.parametrize(
    ("name", "stem", "suffix"),
    [
        ("runs/bm25.txt.gz", "bm25", ".txt"),
        ("all.zip/input.sab20.1", "input.sab20.1", ""),
        ("C:\\runs\\Mine.CSV", "Mine", ".csv"),
        ("k0.9.gz", "k0.9", ""),
    ],
)
def test_stem_and_suffix(name, stem, suffix):
    file = InputFile.of(name, b"")
    assert (file.stem, file.suffix) == (stem, suffix)


def test_blocks_end_at_line_ends_and_add_up_to_the_file():
    blocks = list(InputFile.of("a", TEXT).blocks(size=100_000))
    assert [block[-1:] for block in blocks] == [b"\n"] * 4
    assert b"".join(blocks) == TEXT


def test_the_copy_for_keeping_holds_the_original_bytes():
    kept = InputFile.of("a.gz", gzip.compress(b"caf\xe9\r\n")).zstd()
    assert zstandard.ZstdDecompressor().decompressobj().decompress(kept) == b"caf\xe9\r\n"


def test_an_error_can_be_sent_to_another_process():
    with pytest.raises(InputError, match="--encoding") as refusal:
        InputFile.of("run", b"\xff").read()
    copy = pickle.loads(pickle.dumps(refusal.value))
    assert (str(copy), copy.problems) == (str(refusal.value), refusal.value.problems)
