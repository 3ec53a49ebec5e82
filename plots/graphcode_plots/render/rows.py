"""One row per variant: its name, a stem or a stacked bar, and its numbers."""

from __future__ import annotations

from dataclasses import dataclass

from matplotlib.axes import Axes

from graphcode_plots.chart import Row, Rows
from graphcode_plots.render.canvas import LEADING, Canvas, width_of, wrap
from graphcode_plots.render.scales import Scale
from graphcode_plots.style import GRID, INK, MUTED, STEM_OPACITY

# In ems.
BETWEEN_CELLS, ROW_PADDING, GROUP_PADDING = 0.9, 0.2, 0.55


@dataclass
class _Placed:
    row: Row
    heading: list[str]
    label: list[str]
    gap: list[str]
    middle: float
    heading_top: float


def draw_rows(canvas: Canvas, body: Rows, top: float, spare: float) -> float:
    """Fills up to `spare` points more than it needs, and returns where it ends."""
    em = canvas.em
    edge = _draw_headings(canvas, body, top + 0.6 * em)
    top += 1.5 * em
    labels = max(width_of(row.label, em) + 0.1 * em * row.label.count(" ") for row in body.rows)
    labels = min(labels, 0.5 * (edge[0] - canvas.left))
    left = canvas.left + labels + 0.9 * em
    length = edge[0] - left
    padding = ROW_PADDING * em + min(max(spare, 0) / len(body.rows), 2 * em)
    placed, height = _place(canvas, body, labels, padding)
    axes = canvas.axes(left, top, length, height)
    scale = _set_scale(axes, body, length, em)
    axes.set(ylim=(height, 0), yticks=[])
    blank = {"facecolor": "white", "edgecolor": "none", "pad": 0.1 * em}
    for at in placed:
        y = top + at.middle
        canvas.paragraph(
            canvas.left, top + at.heading_top, at.heading, em, INK, weight="bold", bbox=blank
        )
        colour = MUTED if at.row.letter else INK
        canvas.paragraph(canvas.left, y - len(at.label) * LEADING * em / 2, at.label, em, colour)
        gap_top = y - len(at.gap) * LEADING * em / 2
        canvas.paragraph(left + 0.3 * em, gap_top, at.gap, em, MUTED, bbox=blank)
        for right, cell in zip(edge[1:], at.row.cells):
            canvas.text(right, y, cell, em, colour, ha="right")
        _plot(canvas, axes, at, body.reference if body.axis.scale == "log" else None, scale)
    half = width_of(body.axis.label, em) / 2
    middle = min(left + length / 2, canvas.right - half)
    canvas.text(middle, top + height + 2.5 * em, body.axis.label, em, MUTED, ha="center")
    return top + height + 3.6 * em


def _draw_headings(canvas: Canvas, body: Rows, middle: float) -> list[float]:
    """Returns the right edges of the plot and of each column of numbers."""
    edges = [canvas.right]
    for index, heading in reversed(list(enumerate(body.headings))):
        canvas.text(edges[0], middle, heading, canvas.em, MUTED, ha="right")
        cells = [heading, *(row.cells[index] for row in body.rows if row.cells)]
        widest = max(width_of(cell, canvas.em) for cell in cells)
        edges.insert(0, edges[0] - widest - BETWEEN_CELLS * canvas.em)
    return edges


def _place(
    canvas: Canvas, body: Rows, labels: float, padding: float
) -> tuple[list[_Placed], float]:
    em, width = canvas.em, canvas.right - canvas.left
    placed: list[_Placed] = []
    y = 0.0
    for row in body.rows:
        before = placed[-1].row if placed else None
        starts_group = before is None or before.group != row.group
        heading = wrap(row.group, em, width, bold=True) if starts_group else []
        if before and (starts_group or (not row.group and _family(before) != _family(row))):
            y += GROUP_PADDING * em
        heading_top, y = y, y + len(heading) * LEADING * em
        label, gap = wrap(row.label, em, labels), wrap(row.gap, em, width - labels - 1.4 * em)
        tall = max(len(label), len(gap), 1) * LEADING * em + padding
        placed.append(_Placed(row, heading, label, gap, y + tall / 2, heading_top))
        y += tall
    return placed, y + 0.3 * em


def _family(row: Row) -> str:
    return row.label.partition("/")[0]


def _set_scale(axes: Axes, body: Rows, length: float, em: float) -> Scale:
    values = [end for row in body.rows if row.value for end in row.value.ends()]
    values += [body.reference] if body.reference else []
    margin = 0.9 * em / length
    stacked = any(row.shares for row in body.rows)
    scale = Scale(body.axis, 0, 1) if stacked else Scale.around(body.axis, values, margin, margin)
    choices = [ticks for most in range(9, 1, -1) if len(ticks := scale.round_ticks(most)) > 1]
    fitting = (t for t in choices if len(scale.spaced(t, 0.85 * length, em)) == len(t))
    ticks = next(fitting, choices[-1] if choices else scale.round_ticks(9))
    first = [body.reference] if body.reference else []
    scale.apply_x(axes, scale.spaced([*first, *ticks], length, em))
    axes.grid(axis="x", color=GRID, linewidth=0.08 * em)
    if body.reference:
        axes.axvline(body.reference, color=MUTED, linewidth=0.1 * em, zorder=1.6)
    return scale


def _plot(canvas: Canvas, axes: Axes, at: _Placed, origin: float | None, scale: Scale) -> None:
    em, row, level = canvas.em, at.row, [at.middle] * 2
    start = 0.0
    for share, colour in row.shares:
        bar = {"color": colour, "linewidth": 1.05 * em, "solid_capstyle": "butt"}
        axes.plot([start, start + share], level, **bar)  # type: ignore[arg-type]
        start += share
    if row.value is None:
        return
    if row.letter:
        canvas.letter(row.value.value, at.middle, row.letter, axes)
        return
    colour = row.style.colour
    stem = [origin or scale.low, row.value.value]
    axes.plot(
        stem, level, color=colour, alpha=STEM_OPACITY, linewidth=0.5 * em, solid_capstyle="butt"
    )
    if row.value.low != row.value.high:
        axes.plot(
            row.value.ends(),
            level,
            color=colour,
            linewidth=0.1 * em,
            marker="|",
            markersize=0.6 * em,
            markeredgewidth=0.1 * em,
        )
    look = canvas.look(row.style)
    look["markersize"] *= 1.2
    axes.plot([row.value.value], [at.middle], clip_on=False, **look)
