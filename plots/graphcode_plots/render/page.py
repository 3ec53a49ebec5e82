"""A whole figure: title, body, legend and notes; and its bytes in each format."""

from __future__ import annotations

import io
from collections.abc import Sequence

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from PIL import Image

from graphcode_plots.chart import Chart, Key, Rows
from graphcode_plots.render.canvas import LEADING, Canvas, width_of, wrap
from graphcode_plots.render.panels import draw_panels
from graphcode_plots.render.rows import draw_rows
from graphcode_plots.render.svg import compact
from graphcode_plots.style import ALL_COLOURS, FAINT, GRID, INK, MUTED, STEM_OPACITY, Preset


def draw(chart: Chart, preset: Preset, bare: bool = False) -> Figure:
    """Call it within drawing_settings()."""
    em = preset.font
    canvas, height = _compose(chart, preset.width, em, bare, spare=0)
    if preset.height is None:
        return canvas.finish(height)
    # A slide cannot grow, so its plots stretch or shrink, and then its type.
    while True:
        canvas, needed = _compose(chart, preset.width, em, bare, preset.height - height - 0.01)
        if needed <= preset.height or em < preset.font / 3:
            return canvas.finish(max(needed, preset.height))
        em *= min(0.96, (preset.height / needed) ** 0.7)
        _, height = _compose(chart, preset.width, em, bare, spare=0)


def _compose(
    chart: Chart, width: float, em: float, bare: bool, spare: float
) -> tuple[Canvas, float]:
    canvas = Canvas(width, em)
    room, y = canvas.right - canvas.left, 0.6 * em
    if not bare:
        size = (1.6 if room > 50 * em else 1.3) * em
        title = wrap(chart.title, size, room, bold=True)
        y = canvas.paragraph(canvas.left, y, title, size, INK, weight="bold") + 0.15 * em
        y = canvas.paragraph(canvas.left, y, wrap(chart.subtitle, em, room), em, MUTED) + 0.9 * em
    if isinstance(chart.body, Rows):
        y = draw_rows(canvas, chart.body, y, spare)
    else:
        y = draw_panels(canvas, chart.body, y, spare)
    y = _draw_keys(canvas, chart.keys, y)
    if not bare:
        notes = wrap(" ".join(chart.notes), 0.92 * em, room)
        y = canvas.paragraph(canvas.left, y + 0.2 * em, notes, 0.92 * em, MUTED)
    return canvas, y + 0.6 * em


def _draw_keys(canvas: Canvas, keys: Sequence[Key], top: float) -> float:
    em, x, bottom = canvas.em, canvas.left, top
    size = 0.92 * em
    for key in keys:
        indent = (2.4 if key.style else 1.6) * em
        lines = wrap(key.label, size, canvas.right - canvas.left - indent)
        width = indent + max(width_of(line, size) for line in lines)
        if x > canvas.left and (x + width > canvas.right or len(lines) > 1):
            x, top = canvas.left, bottom
        middle = top + LEADING * size / 2
        if key.style:
            xs = [x, x + 0.95 * em, x + 1.9 * em]
            canvas.line(xs, [middle] * 3, markevery=[1], **canvas.look(key.style))
        elif key.letter:
            canvas.letter(x + 0.5 * em, middle, key.letter)
        else:
            canvas.swatch(x + 0.5 * em, middle, key.colour)
        bottom = canvas.paragraph(x + indent, top, lines, size, INK) + 0.2 * em
        x += width + 1.5 * em if len(lines) == 1 else canvas.right
    return bottom


def _palette() -> Image.Image:
    """Our colours exactly, with tints for their edges: a third of the bytes of full colour."""
    tints = [(colour, share) for colour in ALL_COLOURS for share in (1, 0.65, STEM_OPACITY)]
    tints += [(INK, share) for share in (1, 0.86, 0.56, 0.24, 0)]
    tints += [(MUTED, 1), (FAINT, 1), (GRID, 1)]
    palette = Image.new("P", (1, 1))
    palette.putpalette(
        [round(255 * (1 - share + share * part)) for c, share in tints for part in to_rgb(c)]
    )
    return palette


def encode(figure: Figure, suffix: str, dpi: int) -> bytes:
    """Without dates, so that drawing the same results again changes no file."""
    file = io.BytesIO()
    if suffix == "png":
        figure.set_dpi(dpi)
        pixels, size = FigureCanvasAgg(figure).print_to_buffer()  # type: ignore[no-untyped-call]
        image = Image.frombytes("RGBA", size, pixels).convert("RGB")
        indexed = image.quantize(palette=_palette(), dither=Image.Dither.NONE)
        indexed.save(file, "png", dpi=(dpi, dpi))
    else:
        undated = {"CreationDate" if suffix == "pdf" else "Date": None}
        figure.savefig(file, format=suffix, metadata=undated)
    return compact(file.getvalue()) if suffix == "svg" else file.getvalue()
