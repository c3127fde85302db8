"""From a drawing to the bytes of an SVG or a PDF."""

import io
import threading
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

from evaluation.charts.style import DARK_COLOURS, SETTINGS

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Draw: TypeAlias = Callable[["Axes"], None]

# In inches. A phone gets its own drawing, since a shrunken one would be too small to read.
SIZES = {"paper": (5.5, 3.5), "wide": (6.0, 3.75), "narrow": (3.625, 3.375)}
# Without a date, the same figures give the same file.
METADATA = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}}

_DARK_RULES = "".join(
    f'[style*="{part}: {light}"]{{{part}:{dark}!important}}'
    for light, dark in DARK_COLOURS.items()
    for part in ("fill", "stroke")
)
_PAGE_STYLE = (
    "<style>text{font-family:system-ui,sans-serif!important}"
    f"@media (prefers-color-scheme:dark){{{_DARK_RULES}}}</style></svg>"
).encode()

# matplotlib's settings and fonts belong to the whole process.
_drawing = threading.Lock()


def render_chart(draw: Draw, format: str = "svg", look: str = "paper") -> bytes:
    """A paper's chart is dark on white. The other looks follow the reader's colour scheme."""
    import matplotlib
    from matplotlib.figure import Figure

    output = io.BytesIO()
    with _drawing, matplotlib.rc_context(SETTINGS):
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure = Figure(SIZES[look], layout="constrained")
        draw(figure.add_subplot())
        background = "white" if look == "paper" else "none"
        figure.savefig(output, format=format, metadata=METADATA[format], facecolor=background)
    if format == "svg" and look != "paper":
        return output.getvalue().rstrip().removesuffix(b"</svg>") + _PAGE_STYLE
    return output.getvalue()
