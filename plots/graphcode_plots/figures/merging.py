"""Merges the points of several runs, for the figures across runs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from graphcode_plots import text
from graphcode_plots.figures.selection import grouped, on_whole_device, priority
from graphcode_plots.results import Point, Run, Workload


def latest_points(runs: Iterable[Run], workload: Workload) -> list[Point]:
    """If several runs have the same point, the latest counts, unless it skipped the point."""
    points: dict[object, Point] = {}
    for run in sorted(runs, key=lambda run: run.started):
        for point in on_whole_device(run.points):
            key = point.variant, point.settings, point.items
            if point.workload == workload and (point.status != "skipped" or key not in points):
                points[key] = point
    return list(points.values())


def shared_workloads(groups: Sequence[Sequence[Run]]) -> list[tuple[Workload, str]]:
    """The workloads that two groups or more have times for, each with its figures' suffix."""
    timed = [
        grouped((p for run in runs for p in on_whole_device(run.points) if p.time), _workload)
        for runs in groups
    ]

    def preference(workload: Workload) -> tuple[int, tuple[bool, bool, int, bool]]:
        points = [point for group in timed for point in group.get(workload, [])]
        return sum(workload in group for group in timed), priority(workload, points)

    workloads = sorted(
        dict.fromkeys(w for group in timed for w in group), key=preference, reverse=True
    )
    shared = [workload for workload in workloads if preference(workload)[0] > 1]
    return [(each, each.suffix() if place else "") for place, each in enumerate(shared)]


def _workload(point: Point) -> Workload:
    return point.workload


def queries_of(runs: Iterable[Run]) -> str:
    distinct = list(dict.fromkeys(run.queries for run in runs))
    described = text.listed((queries.describe() for queries in distinct), 4)
    return described if len(distinct) == 1 else f"the queries differ between runs ({described})"


def builds_note(runs: Iterable[Run]) -> list[str]:
    commits = list(dict.fromkeys(run.build.get("commit", "")[:10] or "unknown" for run in runs))
    return (
        [f"The runs used different builds: {text.listed(commits, 4)}."] if len(commits) > 1 else []
    )
