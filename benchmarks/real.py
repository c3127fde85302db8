"""The real campaigns in ../shared/data, where it is present."""

import gzip
from pathlib import Path

from benchmarks.generate import Track

DATA = Path(__file__).parents[2] / "shared" / "data"
NAMES = [name for name in ("covid-round1", "robust03", "dl19-passage") if (DATA / name).is_dir()]


def real_track(name: str, folder: Path) -> Track:
    """With its runs unpacked into the folder, since not every peer reads gzip."""
    (folder / name).mkdir()
    runs = []
    for packed in sorted((DATA / name / "runs").iterdir()):
        runs.append(folder / name / packed.stem)
        runs[-1].write_bytes(gzip.decompress(packed.read_bytes()))
    teams = folder / f"{name}.csv"
    teams.write_text((DATA / name / "runs.csv").read_text().replace(".gz,", ","))
    return Track(DATA / name / "qrels.txt", runs, teams)
