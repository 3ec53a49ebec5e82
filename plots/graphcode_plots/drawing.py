"""From result folders to the files of their figures, for Python callers and for the command."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from graphcode_plots.environment import drawing_settings
from graphcode_plots.fields import ResultError
from graphcode_plots.files import write_all
from graphcode_plots.plan import Plan, make_plan
from graphcode_plots.reading import Folders
from graphcode_plots.report import to_report
from graphcode_plots.style import PRESETS
from graphcode_plots.tables import to_csv, to_latex

FORMATS = ("pdf", "svg", "png")
REPORT = "report.html"


def draw(
    folders: Folders,
    out: str | os.PathLike[str] | None = None,
    formats: str | Iterable[str] = FORMATS,
    *,
    preset: str = "wide",
    only: str | Iterable[str] = (),
    variants: str | Iterable[str] = (),
    baseline_machine: str | None = None,
    bare: bool = False,
) -> list[Path]:
    """Does what `graphcode plot` does, and returns the files that it wrote.

    The most important figure comes first, and the report last. Notices become warnings.
    Raises ResultError, and then writes nothing. matplotlib's settings stay as they were.
    """
    if preset not in PRESETS:
        raise ResultError(f"the preset '{preset}' is not one of {', '.join(PRESETS)}")
    chosen = checked_formats(formats)
    plan = make_plan(folders, split_names(only), split_names(variants), baseline_machine)
    written = write_plan(plan, Path(out or plan.default_out), chosen, preset, bare)
    for notice in plan.notices:
        warnings.warn(notice, stacklevel=2)
    return written


def split_names(given: str | Iterable[str]) -> list[str]:
    return (given if isinstance(given, str) else ",".join(given)).replace(",", " ").split()


def checked_formats(given: str | Iterable[str]) -> list[str]:
    formats = list(dict.fromkeys(name.lower().lstrip(".") for name in split_names(given)))
    if unknown := [name for name in formats if name not in FORMATS]:
        raise ResultError(f"the format '{unknown[0]}' is not one of {', '.join(FORMATS)}")
    return formats or list(FORMATS)


def write_plan(
    plan: Plan, out: Path, formats: Sequence[str], preset: str, bare: bool
) -> list[Path]:
    """All is drawn in memory first, so that even a killed process leaves nothing behind."""
    write_all(out, {})
    with drawing_settings():
        files = dict(_files(plan, formats, preset, bare))
    write_all(out, files)
    return [out / name for name in files]


def _files(
    plan: Plan, formats: Sequence[str], preset: str, bare: bool
) -> Iterator[tuple[str, bytes]]:
    # Imported late, so that a damaged folder is reported at once and --list is quick.
    from graphcode_plots.render import page

    layout, charts, svgs = PRESETS[preset], plan.charts(), {}
    for number, (path, chart) in enumerate(charts.items(), start=1):
        _show_progress(f"Drawing figure {number} of {len(charts)}")
        figure = page.draw(chart, layout, bare)
        images = {name: page.encode(figure, name, layout.dpi) for name in formats}
        if plan.with_report:
            svgs[path] = images.get("svg") or page.encode(figure, "svg", layout.dpi)
        yield from ((f"{path}.{name}", image) for name, image in images.items())
        yield f"{path}.csv", to_csv(chart.table).encode()
        yield f"{path}.tex", to_latex(chart).encode()
    _show_progress("")
    if plan.with_report:
        yield REPORT, to_report(plan, svgs, layout.width).encode()


def _show_progress(line: str) -> None:
    if sys.stderr and sys.stderr.isatty():
        print(f"\x1b[K{line}", end="\r", file=sys.stderr)
