"""Looks into the figures of result folders without drawing them."""

import csv
import io

from graphcode_plots.plan import make_plan
from graphcode_plots.tables import to_csv


def charts(*folders, baseline_machine=None):
    return make_plan(folders, baseline_machine=baseline_machine).charts()


def numbers(chart, **wanted):
    """The rows of the figure's CSV file that have the wanted cells."""
    rows = csv.DictReader(io.StringIO(to_csv(chart.table)))
    return [row for row in rows if all(row[name] == str(value) for name, value in wanted.items())]


def column(chart, name, **wanted):
    return [float(row[name]) if row[name] else None for row in numbers(chart, **wanted)]


def lines(chart, label):
    return [line for panel in chart.body for line in panel.lines if line.label == label]
