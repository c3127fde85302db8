"""Finding the files in folders, zip archives and tar archives."""

import io
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from poolhouse_core.formats import limits
from poolhouse_core.formats.compression import Piped, refusing_damage
from poolhouse_core.formats.files import PIECE, InputFile
from poolhouse_core.formats.problems import InputError

# Workbooks are zip archives too, and are left whole.
WORKBOOK_MEMBERS = {"[Content_Types].xml", "META-INF/manifest.xml"}
HEADER_BYTES = 2**20
ARCHIVE_NAME = re.compile(r"\.(zip|tgz|tar(\.\w+)?)$", re.IGNORECASE)


@dataclass
class UnpackedSize:
    """What an archive has unpacked so far, the archives inside it included."""

    name: str
    members: int = 0
    size: int = 0
    # For a preview: a tar archive is unpacked only this far, and then marked as cut, and
    # an archive inside another is known by its name.
    preview_bytes: int | None = None
    cut: bool = False

    def add(self, size: int) -> None:
        self.members += 1
        self.size += size
        limits.ARCHIVE_MEMBERS.check(self.members, self.name)
        limits.ARCHIVE_BYTES.check(self.size, self.name)


def is_hidden(path: str) -> bool:
    parts = [part for part in path.replace("\\", "/").split("/") if part not in (".", "..")]
    system_files = ("__MACOSX", "Thumbs.db", "desktop.ini")
    return any(part.startswith((".", "~$")) or part in system_files for part in parts)


def walk(path: Path) -> Iterator[InputFile]:
    with refusing_damage(str(path)):
        inside = sorted(path.rglob("*")) if path.is_dir() else None
    if inside is None:
        yield InputFile.at(path)
        return
    for entry in inside:
        if not is_hidden(str(entry.relative_to(path))) and entry.is_file():
            yield InputFile.at(entry)


def unpack(
    file: InputFile, depth: int = 1, unpacked: UnpackedSize | None = None
) -> Iterator[InputFile]:
    """The file itself, or its members if it is an archive."""
    if unpacked and unpacked.preview_bytes and depth > 1 and not ARCHIVE_NAME.search(file.name):
        yield file
        return
    try:
        head = file.head()
    except InputError:
        head = b""  # Whoever reads the file reports this, and the other files are still found.
    unpacked = unpacked or UnpackedSize(file.name)
    members = None
    if head.startswith((b"PK\3\4", b"PK\5\6")):
        members = _zip_members(file, unpacked)
    elif head[257:263] in (b"ustar\0", b"ustar ") and b"\0" in head[:257]:
        members = _tar_members(file, unpacked)
    if members is None:
        yield file
        return
    limits.ARCHIVE_NESTING.check(depth, file.name)
    for member in sorted(members, key=lambda member: member.name):
        yield from unpack(member, depth + 1, unpacked)


def _zip_members(file: InputFile, unpacked: UnpackedSize) -> list[InputFile] | None:
    import weakref
    import zipfile

    with refusing_damage(file.name):
        stored = _seekable(file)
        try:
            archive = zipfile.ZipFile(stored)
        except Exception:
            stored.close()
            raise
    weakref.finalize(archive, stored.close)
    if WORKBOOK_MEMBERS.intersection(archive.namelist()):
        return None
    members = []
    for entry in archive.infolist():
        unpacked.add(entry.file_size)
        if entry.flag_bits & 1:
            raise file.refusal("The archive has a password.", "Pack it again without one.")
        if not entry.filename.endswith("/") and not is_hidden(entry.filename):
            members.append(InputFile(f"{file.name}/{entry.filename}", partial(archive.open, entry)))
    return members


def _seekable(file: InputFile) -> IO[bytes]:
    """A zip archive is read out of order, which is slow from inside another or through gzip."""
    import tempfile

    stored = file.stored()
    if isinstance(stored, io.BufferedReader | io.BytesIO) and stored.read(2) == b"PK":
        return stored
    stored.close()
    copy = tempfile.TemporaryFile()  # noqa: SIM115
    with file.unpacked(limits.ARCHIVE_BYTES) as content:
        shutil.copyfileobj(content, copy)
    return copy


def _tar_members(file: InputFile, unpacked: UnpackedSize) -> list[InputFile]:
    """A compressed tar can only be read in order, so its members go to a temporary folder."""
    import tarfile
    import tempfile
    import weakref

    folder = Path(tempfile.mkdtemp(prefix="poolhouse-"))

    def open_member(number: int) -> IO[bytes]:
        return (folder / str(number)).open("rb")

    weakref.finalize(open_member, shutil.rmtree, folder, ignore_errors=True)
    members = []
    room = HEADER_BYTES

    def pull() -> bytes:
        nonlocal room
        # tarfile holds a member's header in memory, however long it claims to be.
        if room < 0:
            raise ValueError("a header is too long")
        room -= PIECE
        return content.read(PIECE)

    with (
        file.unpacked(limits.ARCHIVE_BYTES) as content,
        refusing_damage(file.name),
        tarfile.open(fileobj=Piped(pull), mode="r|", errors="replace") as archive,
    ):
        for number, entry in enumerate(archive):
            unpacked.add(entry.size)
            unpacked.cut = (
                unpacked.preview_bytes is not None and unpacked.size > unpacked.preview_bytes
            )
            room = HEADER_BYTES + entry.size * entry.isfile()
            member = archive.extractfile(entry) if entry.isfile() else None
            if member and not is_hidden(entry.name):
                # Stored by number: a member's own name never becomes a path.
                with (folder / str(number)).open("wb") as copy:
                    if unpacked.cut:
                        copy.write(member.read(unpacked.preview_bytes or 0))
                    else:
                        shutil.copyfileobj(member, copy)
                name = f"{file.name}/{entry.name.removeprefix('./')}"
                members.append(InputFile(name, partial(open_member, number)))
            if unpacked.cut:
                break
        content.read(HEADER_BYTES)  # A compressed file's checksum comes last.
    return members
