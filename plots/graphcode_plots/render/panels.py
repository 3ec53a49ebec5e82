"""Panels of lines, labelled at their ends."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from matplotlib.axes import Axes

from graphcode_plots.chart import Line, Panel
from graphcode_plots.estimates import Estimate
from graphcode_plots.render.canvas import LEADING, Canvas, width_of, wrap
from graphcode_plots.render.labels import Label, natural_width, spread
from graphcode_plots.render.scales import Scale
from graphcode_plots.style import GRID, IDEAL, INK, MUTED, REPORTED

# In ems.
NARROWEST_PANEL, BETWEEN_PANELS, ABOVE_AXIS, BELOW_AXIS, GAP_ROW = 30, 2.0, 2.3, 3.6, 0.8


def draw_panels(canvas: Canvas, panels: Sequence[Panel], top: float, spare: float) -> float:
    """Fills `spare` points more than it needs, and returns where it ends."""
    em, width = canvas.em, canvas.right - canvas.left
    across = 2 if len(panels) > 1 and width >= 2 * NARROWEST_PANEL * em else 1
    each = (width - (across - 1) * BETWEEN_PANELS * em) / across
    rows = [panels[start : start + across] for start in range(0, len(panels), across)]
    for row in rows:
        frames = [_Frame.fitted(panel, panels, each, em) for panel in row]
        needed = max(sum(label.height for label in frame.labels) for frame in frames)
        height = max(needed * 1.12, min(0.8 * each, 28 * em) if len(rows) == 1 else 15 * em)
        height += spare / len(rows)
        if spare < 0:
            height = max(height, needed, 11 * em)
        head = max(len(frame.title) for frame in frames) * LEADING * em * 1.05
        # Neighbours on one scale need its labels once, which leaves their plots more room.
        shared = len(row) > 1 and row[0].y == row[1].y
        left = canvas.left
        for place, frame in enumerate(frames):
            indent = frame.y_scale(height, em)[2]
            frame.width += indent * (0.5 - place) * shared
            canvas.paragraph(left, top, frame.title, 1.05 * em, INK, weight="bold")
            frame.draw(canvas, left, top + head, height, labelled=not (shared and place))
            left += frame.width + BETWEEN_PANELS * em
        top += head + ABOVE_AXIS * em + height + (BELOW_AXIS + 0.6) * em
    return top - 0.6 * em


def _values(panel: Panel) -> list[float]:
    points = [point for line in panel.lines for point in line.points.values() if point]
    ends = [end for point in points for end in point.ends()]
    return [*ends, *panel.ideal.values(), *(mark.y for mark in panel.marks)]


def _xs(panel: Panel) -> list[int]:
    return [x for line in panel.lines for x in line.points]


def _gaps(panel: Panel) -> dict[int, list[Line]]:
    gaps: dict[int, list[Line]] = {}
    for line in panel.lines:
        for x in (x for x, point in line.points.items() if point is None):
            gaps.setdefault(x, []).append(line)
    return gaps


def _last(line: Line) -> tuple[int, Estimate] | None:
    return max(((x, point) for x, point in line.points.items() if point), default=None)


@dataclass
class _Frame:
    """One panel's measures. It shares its scales with the panels that have the same axes."""

    panel: Panel
    peers: Sequence[Panel]
    width: float
    gutter: float
    title: list[str]
    labels: list[Label]

    @classmethod
    def fitted(cls, panel: Panel, panels: Sequence[Panel], width: float, em: float) -> _Frame:
        peers = [other for other in panels if other.y == panel.y]
        gutter = min(max(natural_width(other.lines, em) for other in panels), 0.54 * width)
        labels = [Label.fitted(line, gutter, em) for line in panel.lines]
        return cls(
            panel, peers, width, gutter, wrap(panel.title, 1.05 * em, width - 3 * em, True), labels
        )

    def _strip(self, height: float, em: float) -> tuple[float, float]:
        """The share of the height that the crosses of gaps take, and that one row of them does."""
        rows = max((len(at) for peer in self.peers for at in _gaps(peer).values()), default=0)
        strip = min((rows + 0.4) * GAP_ROW * em / height, 0.3) if rows else 0
        return strip, strip / (rows + 0.4)

    def y_scale(self, height: float, em: float) -> tuple[Scale, list[float], float]:
        """The scale, its ticks, and the width of their labels."""
        strip, _ = self._strip(height, em)
        values = [value for peer in self.peers for value in _values(peer)]
        y = Scale.around(self.panel.y, values, 0.04 + strip / (1 - strip), 0.05)
        ticks = [t for t in y.round_ticks(int(height / (1.9 * em))) if y.share(t) >= strip]
        return (
            y,
            ticks,
            max((width_of(y.axis.formatter(t), em) for t in ticks), default=0) + 0.6 * em,
        )

    def draw(self, canvas: Canvas, left: float, top: float, height: float, labelled: bool) -> None:
        em, panel = canvas.em, self.panel
        y, y_ticks, indent = self.y_scale(height, em)
        indent *= labelled
        length = self.width - self.gutter - indent
        if labelled:
            canvas.text(left, top + 0.85 * em, panel.y.label, em, MUTED)
        canvas.text(left + self.width, top + 0.85 * em, panel.heading, em, MUTED, ha="right")
        top += ABOVE_AXIS * em
        axes = canvas.axes(left + indent, top, length, height)
        y.apply_y(axes, y_ticks)
        axes.tick_params(labelleft=labelled)
        self._set_x(axes, length, em)
        axes.grid(color=GRID, linewidth=0.08 * em)
        middle = left + max(indent + length / 2, width_of(panel.x.label, em) / 2)
        canvas.text(middle, top + height + 2.5 * em, panel.x.label, em, MUTED, ha="center")
        self._plot(canvas, axes)
        self._plot_gaps(axes, em, self._strip(height, em)[1])
        self._label(canvas, y, left + self.width, top, height)

    def _set_x(self, axes: Axes, length: float, em: float) -> None:
        xs = sorted({x for peer in self.peers for x in _xs(peer)})
        marked = [mark.x for mark in self.panel.marks if mark.x]
        margin = 0.7 * em / length
        x = Scale.around(self.panel.x, [*xs, *marked], margin, margin)
        # The measured values are the ticks; if they crowd, the ends and the powers of ten.
        ticks = x.spaced([xs[-1], *xs], length, em)
        powers = [value for value in xs if str(value).rstrip("0") == "1"]
        if len(ticks) < len(xs) and len(powers) > 1:
            ticks = x.spaced([xs[-1], xs[0], *powers], length, em)
        x.apply_x(axes, ticks)

    def _plot(self, canvas: Canvas, axes: Axes) -> None:
        panel = self.panel
        if panel.ideal:
            axes.plot(list(panel.ideal), list(panel.ideal.values()), **canvas.look(IDEAL))
        for line in panel.lines:
            points = sorted(line.points.items())
            ys = [point.value if point else math.nan for _, point in points]
            axes.plot([x for x, _ in points], ys, clip_on=False, **canvas.look(line.style))
            bars = [(x, *point.ends()) for x, point in points if point and point.low != point.high]
            if bars:
                # One broken line for all of a variant's intervals keeps the files small.
                axes.plot(
                    [value for x, _, _ in bars for value in (x, x, math.nan)],
                    [value for _, low, high in bars for value in (low, high, math.nan)],
                    color=line.style.colour,
                    linewidth=0.09 * canvas.em,
                    marker="_",
                    markersize=0.45 * canvas.em,
                    markeredgewidth=0.09 * canvas.em,
                    zorder=1.9,
                )
        for mark in panel.marks:
            if not mark.x:
                axes.axhline(mark.y, zorder=1.8, **canvas.look(REPORTED))
            start, stop = axes.get_xlim()
            canvas.letter(mark.x or start * (stop / start) ** 0.08, mark.y, mark.letter, axes)

    def _plot_gaps(self, axes: Axes, em: float, step: float) -> None:
        """Crosses along the bottom, below the scale: a failed point has no value to stand at."""
        for x, lines in _gaps(self.panel).items():
            for row, line in enumerate(lines):
                axes.plot(
                    [x],
                    [(row + 0.7) * step],
                    transform=axes.get_xaxis_transform(),
                    color=line.style.colour,
                    marker="x",
                    markersize=0.55 * em,
                    markeredgewidth=0.14 * em,
                )

    def _label(self, canvas: Canvas, y: Scale, right: float, top: float, height: float) -> None:
        def level(label: Label) -> float:
            last = _last(label.line)
            return (1 - y.share(last[1].value)) * height if last else height

        edge = max(x for peer in self.peers for x in _xs(peer))
        labels = sorted(self.labels, key=level)
        targets = [level(label) - LEADING * canvas.em / 2 for label in labels]
        for label, at in zip(labels, spread(targets, [label.height for label in labels], height)):
            end = top + level(label) if label.line.points.get(edge) else None
            label.draw(canvas, right - self.gutter, right, top + at, end)
