"""Arrays that hold many segments end to end, such as one ranking after another."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Offsets = NDArray[np.int64]


def bounds_of(sizes: NDArray[np.integer]) -> Offsets:
    """Where each segment starts, and where the last ends."""
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])


def ranges(starts: Offsets, sizes: NDArray[np.integer]) -> Offsets:
    """The indexes in each of these segments, end to end."""
    bounds = bounds_of(sizes)
    indexes = np.repeat(starts - bounds[:-1], sizes)
    indexes += np.arange(bounds[-1])
    return indexes


def split(values: NDArray[np.int32], sizes: NDArray[np.integer]) -> list[NDArray[np.int32]]:
    """Three times as fast as np.split."""
    return [values[start:end] for start, end in pairwise(bounds_of(sizes).tolist())]
