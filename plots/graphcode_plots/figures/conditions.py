"""The same points under two conditions: item order, and the state of the caches."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from graphcode_plots import text
from graphcode_plots.chart import Axis, Chart, Column, Rows, Table
from graphcode_plots.estimates import ratio
from graphcode_plots.figures import wording
from graphcode_plots.figures.selection import best_at, experiments, fullest_size
from graphcode_plots.results import Run, Workload


class _Contrast(NamedTuple):
    name: str
    title: str
    usual: str
    other: str
    change: Callable[[Workload], Workload]
    note: str


def item_order(run: Run) -> Iterator[Chart]:
    note = (
        "Sorting by size gives neighbouring threads equal work, so a ratio below 1 is what uneven "
        "items cost. It can also load the multiprocessors unevenly, and give a ratio above 1."
    )
    title = "Items sorted by size against items as loaded"
    change = _Contrast("item-order", title, "loaded", "sorted", _sorted, note)
    return _contrast(run, change)


def cache(run: Run) -> Iterator[Chart]:
    note = "Caches are flushed outside the timer."
    return _contrast(
        run, _Contrast("cache", "Cold caches against warm", "warm", "cold", _cold, note)
    )


def _sorted(workload: Workload) -> Workload:
    return workload._replace(order="by_size")


def _cold(workload: Workload) -> Workload:
    return workload._replace(cache="cold")


def _time_column(name: str) -> Column:
    return Column(f"{name}_s", name.title(), text.seconds, (f"{name}_low_s", f"{name}_high_s"))


def _contrast(run: Run, contrast: _Contrast) -> Iterator[Chart]:
    known = {(p.variant, p.settings, p.items, p.workload): p for p in run.points}
    columns = [_time_column(contrast.usual), _time_column(contrast.other)]
    columns.append(Column("ratio", "Ratio", text.factor, ("ratio_low", "ratio_high")))
    for experiment in experiments(run):
        changed = contrast.change(experiment.workload)
        points = experiment.all_points
        twins = {p: known.get((p.variant, p.settings, p.items, changed)) for p in points}
        pairs = {point: twin for point, twin in twins.items() if twin and twin is not point}
        if not any(point.time and twin.time for point, twin in pairs.items()):
            continue
        shown = best_at(pairs, fullest_size(list(pairs)))
        naming = wording.Naming(shown)
        table, rows = Table([*wording.WHO, *columns, wording.STATUS]), []
        for point in shown:
            twin = pairs[point]
            times, worse = (point.time, twin.time), twin if point.time else point
            change = ratio(twin.time, point.time)
            cells = [wording.shown(time, text.seconds) for time in times]
            rows.append(naming.row(worse, change, *cells, wording.shown(change, text.factor)))
            table.rows.append((*wording.who(point), *times, change, wording.status(worse)))
        axis = Axis(f"Time, {contrast.other} over {contrast.usual}", text.factor)
        both = [*shown, *(pairs[point] for point in shown)]
        yield Chart(
            name=contrast.name + experiment.suffix,
            title=contrast.title,
            subtitle=wording.setting(run, experiment.workload, shown[0].items),
            body=Rows(axis, [column.heading for column in columns], rows, reference=1),
            table=table,
            notes=[*wording.measurement_notes(both, [run]), contrast.note, *naming.note()],
        )
