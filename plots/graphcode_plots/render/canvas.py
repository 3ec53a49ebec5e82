"""A page to draw on, in points from its top left corner.

Text is measured before it is placed and the page grows to hold it, so nothing is cropped.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D

from graphcode_plots.style import FAINT, FONT, INK, MUTED, Style

LEADING = 1.32
# These shapes look smaller or larger than a circle of their size.
_MARKER_SCALES = {"*": 1.45, "P": 1.15, "X": 1.15, "p": 1.1, "h": 1.1, "s": 0.88, "D": 0.85}


@cache
def _em_width(text: str, bold: bool) -> float:
    font = FontProperties(family=FONT, size=100, weight="bold" if bold else "normal")
    return float(text_to_path.get_text_width_height_descent(text, font, False)[0]) / 100


def width_of(text: str, size: float, bold: bool = False) -> float:
    return _em_width(text, bold) * size * 1.01 if text else 0.0


def wrap(text: str, size: float, width: float, bold: bool = False) -> list[str]:
    """Breaks at spaces, and inside a word only if it is wider than a line."""
    lines: list[str] = []
    used = 0.0
    for word in filter(None, text.split(" ")):
        needed = width_of(word, size, bold) + 0.4 * size
        if lines and used + needed <= width + 0.41 * size:
            lines[-1] += " " + word
            used += needed
            continue
        lines += _break_word(word, size, width, bold)
        used = width_of(lines[-1], size, bold) + 0.4 * size
    return lines


def _break_word(word: str, size: float, width: float, bold: bool) -> list[str]:
    if width_of(word, size, bold) <= width + 0.01 * size:
        return [word]
    pieces = [""]
    for letter in word:
        if pieces[-1] and width_of(pieces[-1] + letter, size, bold) > width:
            # After a slash or an equals sign, a name still reads well.
            cut = max(pieces[-1].rfind(sign) for sign in "/=,") + 1 or len(pieces[-1])
            pieces[-1:] = [pieces[-1][:cut], pieces[-1][cut:]]
        pieces[-1] += letter
    return pieces


class Canvas:
    def __init__(self, width: float, em: float) -> None:
        self.figure = Figure(figsize=(width / 72, 1), facecolor="white")
        self.em = em
        self.left, self.right = 0.7 * em, width - 0.7 * em
        self._width = width
        self._to_inches = Affine2D()
        self._transform = self._to_inches + self.figure.dpi_scale_trans
        self._boxes: list[tuple[Axes, tuple[float, float, float, float]]] = []

    def finish(self, height: float) -> Figure:
        self.figure.set_size_inches(self._width / 72, height / 72)
        self._to_inches.scale(1, -1).translate(0, height).scale(1 / 72)
        for axes, (x, y, wide, tall) in self._boxes:
            axes.set_position(
                (x / self._width, 1 - (y + tall) / height, wide / self._width, tall / height)
            )
        return self.figure

    def axes(self, x: float, y: float, width: float, height: float) -> Axes:
        axes = self.figure.add_axes((0, 0, 1, 1))
        self._boxes.append((axes, (x, y, width, height)))
        axes.spines[["top", "right", "left"]].set_visible(False)
        axes.spines["bottom"].set(color=FAINT, linewidth=0.08 * self.em)
        axes.tick_params(length=0, pad=0.45 * self.em, labelsize=self.em, labelcolor=MUTED)
        axes.set_axisbelow(True)
        return axes

    def text(
        self, x: float, middle: float, text: str, size: float, colour: str = INK, **more: Any
    ) -> None:
        # Set on the baseline, so that words with and without descenders line up.
        self.figure.text(
            x,
            middle + 0.35 * size,
            text,
            transform=self._transform,
            fontsize=size,
            color=colour,
            **more,
        )

    def paragraph(
        self, x: float, top: float, lines: Sequence[str], size: float, colour: str, **more: Any
    ) -> float:
        """Returns where it ends."""
        for index, line in enumerate(lines):
            self.text(x, top + (index + 0.5) * LEADING * size, line, size, colour, **more)
        return top + len(lines) * LEADING * size

    def line(self, xs: Sequence[float], ys: Sequence[float], **look: Any) -> None:
        self.figure.add_artist(Line2D(xs, ys, transform=self._transform, **look))

    def swatch(self, x: float, middle: float, colour: str) -> None:
        side = 0.95 * self.em
        corner = (x - side / 2, middle - side / 2)
        self.figure.add_artist(
            Rectangle(corner, side, side, transform=self._transform, color=colour, linewidth=0)
        )

    def letter(self, x: float, y: float, letter: str, axes: Axes | None = None) -> None:
        """The sign of a figure that was not measured: unlike any variant's marker."""
        self.figure.text(
            x,
            y,
            letter,
            transform=axes.transData if axes else self._transform,
            fontsize=0.8 * self.em,
            color=MUTED,
            ha="center",
            va="center_baseline",
            label="mark",
            bbox={
                "boxstyle": "square,pad=0.2",
                "fc": "#ffffffc0",
                "ec": MUTED,
                "lw": 0.07 * self.em,
            },
        )

    def look(self, style: Style) -> dict[str, Any]:
        """The keyword arguments that draw a line in `style`."""
        scale = _MARKER_SCALES.get(style.marker, 1) * style.weight**0.5
        return {
            "color": style.colour,
            "linewidth": 0.16 * self.em * style.weight,
            "linestyle": (0, style.dashes) if style.dashes else "-",
            "marker": style.marker,
            "markersize": 0.56 * self.em * scale,
            "markeredgewidth": 0.1 * self.em,
            "fillstyle": "full" if style.fill == "none" else style.fill,
            "markerfacecolor": "white" if style.fill == "none" else style.colour,
            "markerfacecoloralt": "white",
        }
