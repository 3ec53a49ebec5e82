"""Several machines in one figure, for each dataset that they share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from graphcode_plots import text
from graphcode_plots.chart import Chart, Column, Panel, Rows, Table
from graphcode_plots.estimates import Estimate
from graphcode_plots.fields import ResultError
from graphcode_plots.figures import captions, columns, merging
from graphcode_plots.figures.labels import Labels
from graphcode_plots.figures.selection import best_at, flat, grouped, size_series
from graphcode_plots.figures.sizes import size_lines, split
from graphcode_plots.results import Point, Run, Workload
from graphcode_plots.speedups import Baselines

OWN = "own"
COLUMNS = (
    Column("machine", "Machine"),
    *columns.VARIANT,
    columns.ITEMS,
    columns.TIME,
    columns.SPEEDUP,
    Column("baseline_machine", "Baseline machine"),
    columns.STATUS,
)


@dataclass
class _Results:
    """One machine's points, and its baselines."""

    name: str
    runs: list[Run]
    points: list[Point]
    baselines: Baselines

    def heading(self, side: str = "") -> str:
        hardware = self.runs[0].machine
        parts = {"GPU": hardware.gpu, "CPU": replace(hardware, gpu="").describe()}
        return f"{self.name}: {parts.get(side) or hardware.describe()}"


def compare(runs: Sequence[Run], baseline_machine: str | None) -> Iterator[Chart]:
    names = sorted({run.machine.name for run in runs})
    if baseline_machine not in (None, OWN, *names):
        raise ResultError(
            f"--baseline-machine: no run is from '{baseline_machine}'; "
            f"choose '{OWN}' or one of {text.listed(names, 12)}"
        )
    by_dataset = grouped((run for run in runs if run.ranks == 1), lambda run: run.dataset.identity)
    ranked = sorted(by_dataset.values(), key=_coverage, reverse=True)
    for place, group in enumerate(ranked):
        dataset = group[0].dataset
        tag = "-" + text.slug("-".join(dataset.identity)) if place else ""
        by_machine = list(grouped(group, lambda run: run.machine).values())
        for workload, suffix in merging.shared_workloads(by_machine):
            comparison = _Comparison(_results(by_machine, workload), workload, baseline_machine)
            for chart in (*comparison.at_one_size(), *comparison.over_sizes()):
                yield replace(chart, name=chart.name + tag + suffix)


def _coverage(runs: Sequence[Run]) -> tuple[int, int]:
    return len({run.machine for run in runs}), sum(len(run.points) for run in runs)


def _results(by_machine: Sequence[Sequence[Run]], workload: Workload) -> list[_Results]:
    """Each machine is shown with one set of queries: the one that most others have too."""
    by_queries = [
        grouped(
            (run for run in runs if any(p.time for p in merging.latest_points([run], workload))),
            lambda run: run.queries,
        )
        for runs in by_machine
    ]
    popularity = Counter(queries for groups in by_queries for queries in groups)
    chosen = [
        max(
            groups.values(),
            key=lambda runs: (
                popularity[runs[0].queries],
                len(merging.latest_points(runs, workload)),
            ),
        )
        for groups in by_queries
        if groups
    ]
    baseline = Counter(run.baseline for runs in chosen for run in runs).most_common(1)[0][0]
    machines: list[_Results] = []
    for runs in chosen:
        name = runs[0].machine.name
        same_name = sum(other.runs[0].machine.name == name for other in machines)
        latest_first = sorted(runs, key=lambda run: run.started)[::-1]
        baselines = Baselines(
            point
            for run in latest_first
            if run.baseline == baseline
            for point in filter(run.is_baseline, run.points)
        )
        name += f" ({same_name + 1})" if same_name else ""
        machines.append(_Results(name, runs, merging.latest_points(runs, workload), baselines))
    return machines


class _Comparison:
    def __init__(self, machines: list[_Results], workload: Workload, choice: str | None) -> None:
        self.machines, self.workload = machines, workload
        self.runs = [run for machine in machines for run in machine.runs]
        self.sizes = Counter(n for m in machines for n in {p.items for p in m.points if p.time})
        timed = [point for machine in machines for point in machine.points if point.time]
        # By default, the baseline that serves most points.
        reference = max(
            machines, key=lambda m: (m.name == choice, sum(bool(m.baselines.of(p)) for p in timed))
        )
        self.reference = None if choice == OWN else reference

    def _baseline(self, machine: _Results, point: Point) -> Point | None:
        return (self.reference or machine).baselines.of(point)

    def _speedup(self, machine: _Results, point: Point) -> Estimate | None:
        return (self.reference or machine).baselines.speedup(point)

    def _baseline_sentence(self, points: Sequence[Point]) -> str:
        def sentence(machine: _Results) -> str:
            used = filter(None, map(machine.baselines.of, points))
            largest = max(used, key=lambda baseline: baseline.items, default=None)
            return captions.baseline_sentence(largest, machine.name)

        if self.reference:
            return f"All speedups are over one machine's baseline. {sentence(self.reference)}"
        each = " ".join(sentence(m) for m in self.machines if any(map(m.baselines.of, points)))
        return f"Each machine's speedups are over its own baseline. {each}"

    def _chart(
        self, body: list[Panel] | Rows, shown: Sequence[tuple[_Results, Point]], data: str
    ) -> Chart:
        points = [point for _, point in shown]
        table = Table(COLUMNS)
        for machine, point in shown:
            numbers = point.items, point.time, self._speedup(machine, point)
            whose = (self.reference or machine).name
            table.rows.append(
                (
                    machine.name,
                    *columns.variant_cells(point),
                    *numbers,
                    whose,
                    columns.status(point),
                )
            )
        subtitle = (
            f"{self._baseline_sentence(points)} "
            f"{text.capital(data + self.runs[0].dataset.describe())}; "
            f"{self.workload.describe()}; {merging.queries_of(self.runs)}."
        )
        notes = captions.measurement_notes(points, self.runs) + Labels(points).note()
        for machine in self.machines:
            own = [point for other, point in shown if other is machine]
            omitted = captions.omission_notes(machine.points, own, f" on {machine.name}")
            notes += [note for note in omitted if note not in notes]
        return Chart("", "", subtitle, body, table, notes + merging.builds_note(self.runs))

    def at_one_size(self) -> Iterator[Chart]:
        def preference(items: int) -> tuple[int, int, int]:
            at_size = [(m, p) for m in self.machines for p in m.points if p.items == items]
            with_baseline = {m.name for m, p in at_size if self._baseline(m, p)}
            return self.sizes[items], len(with_baseline), items

        items = max(self.sizes, key=preference)
        shown = [(m, point) for m in self.machines for point in best_at(m.points, items)]
        labels, rows = Labels(point for _, point in shown), []
        for machine, point in shown:
            speedup = columns.value_text(self._speedup(machine, point), text.factor)
            row = labels.row(
                point, point.time, columns.value_text(point.time, text.seconds), speedup
            )
            rows.append(replace(row, group=machine.heading()))
        if self.sizes[items] > 1:
            body = Rows(columns.TIME_AXIS, ["Time", "Speedup"], rows)
            said = self.reference and any(self._baseline(m, point) for m, point in shown)
            chart = self._chart(body, shown, "" if said else f"{text.counted(items, 'item')} of ")
            absent = [m.name for m in self.machines if not best_at(m.points, items)]
            chart.notes += [f"Not run at this size: {text.listed(absent)}."] if absent else []
            yield replace(chart, name="machines", title="Machines side by side")

    def over_sizes(self) -> Iterator[Chart]:
        chosen = [
            (m, size_series(p for p in m.points if self._baseline(m, p))) for m in self.machines
        ]
        shown = [(machine, point) for machine, series in chosen for point in flat(series)]
        if len({p.items for _, p in shown if p.time}) < 2 or sum(bool(s) for _, s in chosen) < 2:
            return
        labels = Labels(point for _, point in shown)
        x, y, panels = columns.SIZE_AXIS, columns.SPEEDUP_AXIS, []
        for machine, series in filter(lambda pair: pair[1], chosen):
            edge = max(point.items for point in flat(series))
            speedups = {point: self._speedup(machine, point) for point in flat(series)}
            for side, lines in split(size_lines(series, labels, y, speedups.get, edge)):
                panels.append(
                    Panel(machine.heading(side), x, y, lines, heading=f"at {edge:,} items")
                )
        chart = self._chart(panels, shown, "")
        chart.notes += captions.no_baseline_notes(
            [p for m in self.machines for p in m.points if p.time and not self._speedup(m, p)]
        )
        yield replace(chart, name="machines-size", title="Speedup on each machine")
