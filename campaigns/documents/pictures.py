"""Documents' pictures: importing an archive of them, and finding the ones that a field names."""

import io
import re
from collections.abc import Collection, Iterable
from itertools import takewhile
from pathlib import Path

from django.urls import reverse

from campaigns.documents.fields import FieldSettings
from campaigns.models import Campaign, Picture
from campaigns.storage.database import in_chunks, writing
from poolhouse_core.formats.files import InputFile, some_files
from poolhouse_core.formats.limits import Limit
from poolhouse_core.formats.records import storable
from poolhouse_core.refusal import Refusal
from poolhouse_core.report import Progress, Report, counted, some_of, unwatched

PICTURE_BYTES = Limit("POOLHOUSE_MAX_PICTURE_BYTES", 20 * 2**20, "It is larger than {} bytes.")
# Not SVG, which can hold scripts.
FORMATS = ("JPEG", "PNG", "GIF", "WEBP")
TRANSACTION_BYTES = 2**21


def import_pictures(
    *, campaign: Campaign, files: Iterable[Path | InputFile], progress: Progress = unwatched
) -> Report:
    """A picture takes the place of one with the same path."""
    found = some_files(files, "pictures")
    pictures, others = [], []
    for done, file in enumerate(found):
        progress(f"Checked {done:,} of {counted(len(found), 'file')}", done / len(found))
        if content_type := _content_type(_content(file)):
            pictures.append((file, content_type))
        else:
            others.append(file.basename)
    if not pictures:
        raise Refusal(f"There is no picture here. Choose files in {', '.join(FORMATS)}.")
    held: list[Picture] = []
    changed: list[str] = []
    paths = _paths(campaign, [file.name for file, _ in pictures])
    for done, ((file, content_type), path) in enumerate(zip(pictures, paths, strict=True), 1):
        place = {"path": "/".join(path), "name": path[-1]}
        held.append(
            Picture(campaign=campaign, content_type=content_type, data=_content(file), **place)
        )
        if done == len(pictures) or sum(len(each.data) for each in held) > TRANSACTION_BYTES:
            changed += _store(campaign, held)
            held = []
            progress(
                f"Stored {done:,} of {counted(len(pictures), 'picture')}", done / len(pictures)
            )
    notes = [f"Left out, since they are not pictures: {some_of(others)}."] * bool(others)
    if changed:
        notes.append(
            f"These took the place of different pictures: {some_of(changed)}. Their documents keep "
            "their judgments. To have one judged again, give its picture a new name."
        )
    if not FieldSettings.of(campaign).picture:
        notes.append(
            "Choose the field that names them, under Documents or with `poolhouse fields`."
        )
    return Report(f"Stored {counted(len(pictures), 'picture')}.", notes=notes)


def _paths(campaign: Campaign, names: list[str]) -> list[list[str]]:
    """Without the folders that all share, since an archive's name may change from week to week.

    Those that tell a stored picture from another of its name are kept.
    """
    paths = [re.split(r"[/\\]", storable(name)) for name in names]
    levels = zip(*(path[:-1] for path in paths), strict=False)
    shared = len(list(takewhile(lambda folders: len(set(folders)) == 1, levels)))
    stored = set(campaign.pictures.values_list("path", flat=True))
    return [
        path[next((n for n in range(shared) if "/".join(path[n:]) in stored), shared) :]
        for path in paths
    ]


def _store(campaign: Campaign, pictures: list[Picture]) -> list[str]:
    """Returns the paths whose pictures have changed."""
    new, changed = {each.path: each for each in pictures}, []
    with writing(campaign):
        for some in in_chunks(pictures):
            names, paths = [each.name for each in some], [each.path for each in some]
            old = campaign.pictures.filter(name__in=names, path__in=paths)
            changed += [each.path for each in old if bytes(each.data) != new[each.path].data]
            old.delete()
        Picture.objects.bulk_create(new.values())
    return changed


def _content(file: InputFile) -> bytes:
    with file.unpacked(PICTURE_BYTES) as content:
        return content.read()


def _content_type(data: bytes) -> str:
    from PIL import Image

    try:
        with Image.open(io.BytesIO(data), formats=FORMATS) as image:
            # A camera's JPEG is often an MPO, which browsers do not know by that name.
            return "image/jpeg" if image.format == "MPO" else image.get_format_mimetype() or ""
    except (OSError, ValueError, Image.DecompressionBombError):
        return ""


def picture_addresses(campaign: Campaign, values: Collection[str]) -> dict[str, str]:
    """Where a browser finds each of these, if it was uploaded or is on a listed host."""
    settings = FieldSettings.of(campaign)
    found = {value: value for value in values if settings.may_load(value)}
    wanted = {value: re.split(r"[/\\]", value) for value in values if value not in found}
    names = [parts[-1] for parts in wanted.values()]
    stored = (
        list(campaign.pictures.filter(name__in=names).values_list("pk", "path")) if names else []
    )
    for value, parts in wanted.items():
        fitting = [(pk, n) for pk, path in stored if (n := _same_end(path.split("/"), parts))]
        longest = max((n for _, n in fitting), default=0)
        if len(best := [pk for pk, n in fitting if n == longest]) == 1:
            found[value] = reverse("picture", args=[campaign.slug, best[0]])
    return found


def _same_end(first: list[str], second: list[str]) -> int:
    """The length of the shorter path if the other ends with it, and otherwise 0."""
    length = min(len(first), len(second))
    return length if first[-length:] == second[-length:] else 0
