"""What all figures share. They are laid out in inches, and cropped to their labels when saved."""

import io
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from math import ceil, inf
from typing import Any

import matplotlib.figure
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextToPath
from matplotlib.ticker import MaxNLocator, PercentFormatter, StrMethodFormatter
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

INK = "#1a1a1a"
GREY = "#6b6b6b"
FAINT = "#ededed"
ALARM = "#b3261e"
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#1a1a1a", "#b45f96", "#b98200", "#3d9bd1", "#777777")
"""After Okabe & Ito. No figure relies on them: lines also have markers, dashes and names."""
MARKERS = "osD^vP<X"
DASHES = ("solid", (0, (4, 1.5)), (0, (1, 1.2)), (0, (5, 1.2, 1, 1.2)))
FONT_SIZE = 9
SMALL = 8
LINE = 0.16
"""The height of a line of text, in inches."""

NO_MARGINS: dict[str, Any] = {"left": 0, "right": 1, "bottom": 0, "top": 1}

_POINTS_PER_INCH = 72
_MARGIN = 0.04
_FONT = "DejaVu Sans"  # comes with matplotlib, and has the IPA
_STYLE: dict[Any, Any] = {
    "font.family": [_FONT, "sans-serif"],
    "font.sans-serif": [_FONT, "Verdana"],
    "font.size": FONT_SIZE,
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.titlesize": FONT_SIZE + 1,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.titley": 1.0,  # to search for its place would take a third of the time
    "xtick.labelsize": SMALL,
    "ytick.labelsize": SMALL,
    "legend.fontsize": SMALL,
    "legend.title_fontsize": SMALL,
    "legend.frameon": False,
    "lines.markersize": 4,
    "hatch.linewidth": 0.6,
    "savefig.bbox": "tight",
    "savefig.dpi": 200,
    "pdf.fonttype": 42,  # journals refuse Type 3
    "svg.fonttype": "none",
    "svg.hashsalt": "olsim",
}
_UNDATED = dict.fromkeys(("Creator", "Date", "Format", "Type"))
_LOGARITHMIC_FROM = 1_000
_NEEDLESS = re.compile(r'(?<=<g) id="[^"]*"| xmlns[:\w]*="[^"<]*"(?=[^<]*>)|\n *(?=<)')


def _style() -> AbstractContextManager[None]:
    """Not by `matplotlib.style`, which reads every style sheet when it is imported."""
    defaults = {key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"}
    return matplotlib.rc_context(defaults | _STYLE)


@contextmanager
def styled() -> Iterator[None]:
    """The same style whatever the user's matplotlibrc says. Figures are made inside this."""
    with _style(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")  # it matters only in `savefig`
        yield


class Figure(matplotlib.figure.Figure):
    """A matplotlib figure that keeps its style when saved, and shows itself in a notebook."""

    def savefig(self, *args: Any, **kwargs: Any) -> None:
        with _style():
            super().savefig(*args, **kwargs)

    def svg(self) -> str:
        """Text stays text, so the viewer's fonts supply any letter that DejaVu Sans lacks."""
        with styled(), io.StringIO() as text:
            self.savefig(text, format="svg", metadata=_UNDATED)
            return text.getvalue()

    def _repr_svg_(self) -> str:
        return self.svg()

    def element(self, name: str) -> str:
        """For a page, on which its `name` keeps its ids from others'. Call it inside `styled`."""
        FigureCanvasSVG(self)
        self.set_dpi(_POINTS_PER_INCH)
        box = self.get_tightbbox().padded(_MARGIN)  # "tight" would draw it all twice
        with matplotlib.rc_context({"svg.hashsalt": name}), io.StringIO() as text:
            super().savefig(
                text, format="svg", bbox_inches=box, metadata=_UNDATED, transparent=True
            )
            _, _, svg = text.getvalue().partition("<svg")
        return _NEEDLESS.sub("", f'<svg style="--width:{box.width:.2f}in"{svg}')


def panels(
    count: int, size: tuple[float, float], gap: tuple[float, float] = (0, 0), across: int = 1
) -> tuple[Figure, list[Axes]]:
    """Panels of a fixed size in rows, with gaps for their labels, all in inches."""
    across = min(across, count)
    down = ceil(count / across)
    width, height = size
    wide, high = gap
    figure = Figure((across * (width + wide) - wide, down * (height + high) - high))
    grid = figure.add_gridspec(
        down, across, wspace=wide / width, hspace=high / height, **NO_MARGINS
    )
    return figure, [figure.add_subplot(grid[i]) for i in range(count)]


@cache
def text_width(text: str, size: float = FONT_SIZE) -> float:
    """In inches."""
    font = FontProperties(family=_FONT, size=size)
    measure = TextToPath().get_text_width_height_descent
    widths = [measure(line or " ", font, ismath=False)[0] for line in text.split("\n")]
    return max(widths) / _POINTS_PER_INCH


def spread(wanted: ArrayLike, sizes: ArrayLike, low: float = -inf, high: float = inf) -> Floats:
    """Centres near those wanted, in the same order, for things that must not overlap.

    They stay below `high` and, if there is room, above `low`.
    """
    centres = np.asarray(wanted, float)
    order = np.argsort(centres, kind="stable")
    room = np.broadcast_to(sizes, centres.shape)[order]
    packed = room.cumsum() - room / 2
    slack = np.clip(centres[order] - packed, low, high - room.sum())
    pushed_up = np.maximum.accumulate(slack)
    pushed_down = np.minimum.accumulate(slack[::-1])[::-1]
    found = np.empty_like(centres)
    found[order] = packed + (pushed_up + pushed_down) / 2
    return found


def name_lines(axes: Axes, ends: Sequence[tuple[str, float, dict[str, Any]]]) -> None:
    """Write each name, in a style, to the right of the height at which its line ends."""
    bottom, top = axes.get_ylim()
    heights = np.array([(y - bottom) / (top - bottom) for _, y, _ in ends])
    line = LINE * axes.figure.dpi / axes.bbox.height
    places = spread(heights, line, 0, 1)
    for (name, _, style), height, place in zip(ends, heights, places, strict=True):
        leader = {"arrowstyle": "-", "color": GREY, "linewidth": 0.4, "relpos": (0, 0.5)}
        axes.annotate(
            name,
            (1, height),
            (1 + 1.4 * LINE * axes.figure.dpi / axes.bbox.width, place),
            xycoords="axes fraction",
            arrowprops=leader | {"shrinkA": 1, "shrinkB": 1, "patchA": None},
            va="center",
            **style,
        )


def legend(
    axes: Axes, keys: Mapping[str, Artist], title: str | None = None, drop: float | None = None
) -> None:
    """To the right of a panel, or `drop` inches below it."""
    corner = (1.02, 1) if drop is None else (0, -drop * axes.figure.dpi / axes.bbox.height)
    place: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": corner, "borderaxespad": 0}
    made = axes.legend(keys.values(), ["-"] * len(keys), handlelength=2.6, title=title, **place)
    # Named afterwards, or one such as __main__:Mine would be taken for hidden.
    for text, name in zip(made.get_texts(), keys, strict=True):
        text.set_text(name)


def time_axis(axes: Axes, last: int, label: str = "step", *, linear: bool = True) -> None:
    """Unless `linear`, a long axis is logarithmic, since most is learned early."""
    if not linear and last >= _LOGARITHMIC_FROM:
        axes.set_xscale("symlog", linthresh=1, linscale=0.3)
        label += " (log scale)"
    else:
        axes.xaxis.set_major_locator(whole_numbers(8 if last < 1000 else 4))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.set(xlim=(0, max(last, 1)), xlabel=label)


def whole_numbers(most: int) -> MaxNLocator:
    return MaxNLocator(most, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1)


def share_axis(axes: Axes, label: str) -> None:
    axes.set(ylim=(-0.03, 1.03), ylabel=label)
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def footnote(axes: Axes, text: str, drop: float = 0.52) -> None:
    """A remark, `drop` inches below a panel."""
    where: dict[str, Any] = {"xycoords": "axes fraction", "textcoords": "offset points"}
    axes.annotate(
        text, (0, 0), (0, -_POINTS_PER_INCH * drop), va="top", size=SMALL, color=GREY, **where
    )


def wrap(names: Sequence[str], separator: str, width: int) -> str:
    """In lines of about `width` letters. A name is never broken, though it may hold spaces."""
    lines = list(names[:1])
    for name in names[1:]:
        if len(lines[-1]) + len(name) > width:
            lines[-1] += separator.rstrip()
            lines.append(name)
        else:
            lines[-1] += separator + name
    return "\n".join(lines)
