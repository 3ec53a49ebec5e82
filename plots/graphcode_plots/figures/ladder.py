"""Every variant at one size, from the simplest idea to the fastest."""

from __future__ import annotations

from collections.abc import Iterator

from graphcode_plots import text
from graphcode_plots.chart import Chart, Row, Rows
from graphcode_plots.estimates import Estimate, exact, ratio
from graphcode_plots.figures import captions, columns
from graphcode_plots.figures.labels import Labels
from graphcode_plots.figures.selection import Experiment, best_at, fullest_size
from graphcode_plots.style import REPORTED


def ladder(experiment: Experiment) -> Iterator[Chart]:
    run, points = experiment.run, experiment.points
    items = fullest_size(points) if points else 0
    shown = best_at(points, items)
    if not any(point.time for point in shown):
        return
    labels, batched = Labels(shown), experiment.workload.batched
    table = columns.speedup_table(run, shown)
    base, rows, keys = run.baselines.of(shown[0]), [], []
    for point in shown:
        speedup = run.baselines.speedup(point)
        cells = [
            columns.value_text(point.time, text.seconds),
            columns.value_text(speedup, text.factor),
        ]
        cells += [columns.value_text(ratio(exact(1), point.time), text.digits)] * batched
        rows.append(labels.row(point, point.time, *cells))
    for letter, entry, seconds in captions.reported_figures(run, lambda e: e.seconds):
        if entry.items == items:
            cells = [text.seconds(seconds), ""] + [""] * batched
            rows.append(
                Row(f"{entry.kind} ({letter})", REPORTED, Estimate(seconds), cells, letter=letter)
            )
            keys.append(captions.reported_key(letter, entry, seconds, text.seconds))
            table.rows.append((entry.label, entry.source, items, seconds, None, entry.kind))
    yield Chart(
        name="ladder" + experiment.suffix,
        title="The ladder of variants: time per query",
        subtitle=f"{captions.baseline_sentence(base)} "
        + captions.experiment_text(run, experiment.workload, 0 if base else items),
        body=Rows(columns.TIME_AXIS, ["Time", "Speedup"] + ["Queries/s"] * batched, rows),
        table=table,
        notes=captions.measurement_notes(shown, [run])
        + labels.note()
        + captions.omission_notes(points, shown),
        keys=keys,
    )
