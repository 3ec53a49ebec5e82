"""Speedups, by the rules of summary.csv. Every figure and load() get theirs from here."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from graphcode_plots.estimates import Estimate, ratio

if TYPE_CHECKING:
    from graphcode_plots.results import Point

# Of the points that could be a point's baseline, the one with the least key is.
Preference = Callable[["Point", "Point"], tuple[float, ...]]


def nearest_settings(baseline: Point, point: Point) -> tuple[float, ...]:
    return baseline.batch != point.batch, baseline.batch, baseline.threads


def fastest(baseline: Point, _: Point) -> tuple[float, ...]:
    return (baseline.time.value,) if baseline.time else ()


class Baselines:
    """The points that others are compared with. Of two equally good ones, the first is taken."""

    def __init__(self, points: Iterable[Point], preference: Preference = nearest_settings) -> None:
        self._preference = preference
        self._by_job: dict[object, list[Point]] = {}
        for point in points:
            if point.time:
                self._by_job.setdefault(point.job, []).append(point)

    def of(self, point: Point) -> Point | None:
        """One that did the same job, with the same item order and cache state if there is one."""
        return min(
            self._by_job.get(point.job, []),
            key=lambda baseline: (
                baseline.workload.conditions != point.workload.conditions,
                self._preference(baseline, point),
            ),
            default=None,
        )

    def speedup(self, point: Point) -> Estimate | None:
        baseline = self.of(point)
        return ratio(baseline.time, point.time) if baseline else None
