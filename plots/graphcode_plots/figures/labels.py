"""Labels and styles for the lines and rows of one figure."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from graphcode_plots import text
from graphcode_plots.chart import Formatter, Line, Row
from graphcode_plots.estimates import Estimate
from graphcode_plots.figures.columns import failure
from graphcode_plots.figures.selection import TUNING, Curve, grouped, without
from graphcode_plots.results import Options, Point, options_text
from graphcode_plots.style import Style, styles_of

_ALWAYS_LABELLED = ("of", "queries")
# Variants have their own defaults for these, which would crowd every label.
_PER_VARIANT_DEFAULTS = ("block", "tile")


def _exceptions(values: dict[str, set[str | None]], usual: str) -> str:
    pairs = ((value, variant) for variant, each in values.items() for value in each)
    others = grouped((pair for pair in pairs if pair[0] not in (None, usual)), lambda pair: pair[0])
    parts = [f"{value} for {', '.join(v for _, v in group)}" for value, group in others.items()]
    return f" ({'; '.join(parts)})" if parts else ""


class Labels:
    """Names a figure's series by the settings that set them apart, and notes the others once."""

    def __init__(self, points: Iterable[Point], *varying: str) -> None:
        self._varying = varying
        distinct = list(dict.fromkeys((p.variant, without(p.settings, *varying)) for p in points))
        self._by_variant = {
            variant: [settings for _, settings in entries]
            for variant, entries in grouped(distinct, lambda entry: entry[0]).items()
        }
        self._styles = styles_of(self._by_variant)
        uses = (setting for _, settings in distinct for setting in settings)
        self._usual: dict[str, str] = {}
        self._noted: dict[str, str] = {}
        self._places: dict[str, dict[Options, int]] = {}
        for name, settings in sorted(grouped(uses, lambda setting: setting[0]).items()):
            (_, value), times = Counter(settings).most_common(1)[0]
            values = {
                variant: {dict(candidate).get(name) for candidate in candidates}
                for variant, candidates in self._by_variant.items()
            }
            several = [each for each in values.values() if len(each) > 1]
            if name in _ALWAYS_LABELLED or any(None in each for each in several):
                continue
            if name in _PER_VARIANT_DEFAULTS and not several:
                self._noted[name] = value + _exceptions(values, value)
            elif 2 * times > len(settings):
                self._usual[name] = value

    def options(self, point: Point) -> str:
        settings = without(point.settings, *self._varying, *self._noted)
        unusual = tuple(pair for pair in settings if self._usual.get(pair[0]) != pair[1])
        return text.printable(options_text(unusual), 100)

    def label(self, point: Point) -> str:
        return f"{point.variant} {self.options(point)}".strip()

    def style(self, point: Point) -> Style:
        """Where a variant has several lines, those with more unusual options are thinner."""
        if point.variant not in self._places:
            kinds = dict.fromkeys(without(s, *TUNING) for s in self._by_variant[point.variant])
            ordered = sorted(kinds, key=lambda s: sum(self._usual.get(k) != v for k, v in s))
            self._places[point.variant] = {kind: place for place, kind in enumerate(ordered)}
        place = self._places[point.variant][without(point.settings, *self._varying, *TUNING)]
        return replace(self._styles[point.variant], weight=max(0.55**place, 0.3))

    def note(self) -> list[str]:
        settings = sorted((self._usual | self._noted).items())
        usual = text.printable(", ".join(f"{name}={value}" for name, value in settings), 400)
        note = f"Unless labelled otherwise, variants that have these settings use {usual}."
        return [note] if usual else []

    def line(self, values: Curve, formatter: Formatter, edge: int = 0) -> Line:
        """A series, labelled with its value at x = `edge` and with each kind of gap."""
        first = next(iter(values.values()))[0]
        points = {x: y for x, (point, y) in sorted(values.items()) if y or not point.time}
        remarks = [self.options(first)] if self.options(first) else []
        gaps = grouped((x for x, y in points.items() if not y), lambda x: failure(values[x][0]))
        for cause, xs in gaps.items():
            onwards = len(xs) > 1 and xs == [x for x in points if x >= xs[0]]
            where = text.listed(map(text.short_count, xs[:1] if onwards else xs), 3)
            remarks.append(f"×\u00a0{cause} {'from' if onwards else 'at'}\u00a0{where}")
        value = formatter(last.value) if (last := points.get(edge)) else ""
        return Line(first.variant, self.style(first), points, value, remarks)

    def row(self, point: Point, value: Estimate | None, *cells: str) -> Row:
        if not point.time:
            return Row(self.label(point), self._styles[point.variant], gap="× " + failure(point))
        return Row(self.label(point), self._styles[point.variant], value, cells)
