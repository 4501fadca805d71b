"""The look that all plots share. The colours are Okabe and Ito's, which colour-blind readers can tell apart."""

import io
import textwrap
import warnings
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import matplotlib
from matplotlib.figure import Figure

P = ParamSpec("P")
T = TypeVar("T")
BLUE, ORANGE, GREEN, SKY, PINK, RED, GREY = "#0072B2", "#E69F00", "#009E73", "#56B4E9", "#CC79A7", "#D55E00", "#999999"
STYLE: dict[Any, Any] = {
    "font.size": 9, "axes.spines.top": False, "axes.spines.right": False, "legend.frameon": False,
    "figure.constrained_layout.use": True, "savefig.dpi": 200, "svg.hashsalt": "slgraph",
    # A name with a dollar sign is not a formula.
    "text.parse_math": False, "axes.formatter.use_mathtext": False,
}  # fmt: skip


def styled(draw: Callable[P, T]) -> Callable[P, T]:
    @wraps(draw)
    def within_style(*arguments: P.args, **options: P.kwargs) -> T:
        with matplotlib.rc_context(STYLE), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing from font")
            return draw(*arguments, **options)

    return within_style


@styled
def as_bytes(figure: Figure, format: str) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format=format, metadata={"Date": None} if format == "svg" else None)
    return buffer.getvalue()


def short(name: str, width: int = 45) -> str:
    return name if len(name) <= width else name[: width - 1] + "…"


def wrapped(name: str, width: int = 22) -> list[str]:
    return textwrap.wrap(short(name, 3 * width - 8), width) or [""]
