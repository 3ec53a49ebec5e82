"""Time and speedup against the collection's size."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from graphcode_plots.chart import Axis, Chart, Line, Mark, Panel
from graphcode_plots.estimates import Estimate
from graphcode_plots.figures import captions, columns
from graphcode_plots.figures.labels import Labels
from graphcode_plots.figures.selection import Experiment, Series, curve, flat, grouped, size_series
from graphcode_plots.results import Point, Reported

MOST_LINES_UNSPLIT, MOST_LINES = 11, 20


def split(lines: Sequence[tuple[Point, Line]]) -> list[tuple[str, list[Line]]]:
    """Titled groups of lines: CPU and GPU apart where one panel would be too crowded."""
    apart = len(lines) > MOST_LINES_UNSPLIT and len({point.uses_gpu for point, _ in lines}) > 1
    sides = grouped(lines, lambda entry: ("GPU" if entry[0].uses_gpu else "CPU") if apart else "")
    groups = []
    for title, entries in sorted(sides.items()):
        each = -(-len(entries) // -(-len(entries) // MOST_LINES))
        for start in range(0, len(entries), each):
            groups.append((title, [line for _, line in entries[start : start + each]]))
    return groups


def size_lines(
    all_series: Sequence[Series],
    labels: Labels,
    axis: Axis,
    value: Callable[[Point], Estimate | None],
    edge: int,
) -> list[tuple[Point, Line]]:
    """Only the lines that reach the size `edge` are labelled with a value."""
    lines = []
    for series in all_series:
        line = labels.line(curve(series, lambda point: point.items, value), axis.formatter, edge)
        lines += [(series[0], line)] if line.points else []
    return lines


def speedup_against_size(experiment: Experiment) -> Iterator[Chart]:
    run = experiment.run
    bases = {p.items: base for p in experiment.points if (base := run.baselines.of(p))}
    points = [point for point in experiment.points if run.baselines.of(point)]
    sizes = {point.items for point in flat(size_series(points))}
    if len(sizes) < 2 or not any(p.time and p is not bases[p.items] for p in points):
        return
    chart = _chart(
        experiment, points, columns.SPEEDUP_AXIS, run.baselines.speedup, lambda r: r.speedup
    )
    chart.name = "speedup-size" + experiment.suffix
    chart.title = f"Speedup over {run.baseline}"
    chart.subtitle = f"{captions.baseline_sentence(bases[max(sizes)])} {chart.subtitle}"
    chart.notes += captions.no_baseline_notes(
        [p for p in experiment.points if not run.baselines.of(p)]
    )
    yield chart


def time_against_size(experiment: Experiment) -> Iterator[Chart]:
    points = experiment.points
    if len({p.items for p in flat(size_series(points))}) > 1 and any(p.time for p in points):
        yield _chart(experiment, points, columns.TIME_AXIS, lambda p: p.time, lambda r: r.seconds)


def _chart(
    experiment: Experiment,
    points: Sequence[Point],
    axis: Axis,
    value: Callable[[Point], Estimate | None],
    reported_value: Callable[[Reported], float | None],
) -> Chart:
    run, all_series = experiment.run, size_series(points)
    shown = flat(all_series)
    labels = Labels(shown)
    reported = captions.reported_figures(run, reported_value)
    marks = [Mark(letter, entry.items, number) for letter, entry, number in reported]
    edge = max(point.items for point in shown)
    panels = [
        Panel(title, columns.SIZE_AXIS, axis, lines, marks=marks, heading=f"at {edge:,} items")
        for title, lines in split(size_lines(all_series, labels, axis, value, edge))
    ]
    table = columns.speedup_table(run, shown)
    table.rows += [
        (entry.label, entry.source, entry.items or None, entry.seconds, entry.speedup, entry.kind)
        for _, entry, _ in reported
    ]
    return Chart(
        name="time-size" + experiment.suffix,
        title="Time per query against collection size",
        subtitle=captions.experiment_text(run, experiment.workload),
        body=panels,
        table=table,
        notes=captions.measurement_notes(shown, [run])
        + labels.note()
        + captions.omission_notes(points, shown),
        keys=[
            captions.reported_key(letter, entry, n, axis.formatter) for letter, entry, n in reported
        ],
    )
