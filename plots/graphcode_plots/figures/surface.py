"""The time for every question at every batch size, each beside the best peer on its device."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import combinations

from graphcode_plots import text
from graphcode_plots.chart import Chart, Column, Key, Table, Tile, Tiles, TileTable
from graphcode_plots.estimates import Estimate, ratio
from graphcode_plots.figures import captions, columns
from graphcode_plots.figures.labels import Labels
from graphcode_plots.figures.selection import (
    by_ladder,
    fullest_size,
    grouped,
    on_whole_device,
    series_key,
)
from graphcode_plots.results import Point, Run, Workload
from graphcode_plots.style import TIME_COLOURS

_VARYING = ("batch", "queries")
_LEAST_QUESTIONS = _LEAST_BATCHES = 3
_COLUMNS = (
    *columns.VARIANT,
    Column("question", "Question"),
    Column("batch", "Batch", text.count),
    columns.TIME,
    Column("peer", "Best peer"),
    Column("peer_question", "Its question"),
    Column("peer_batch", "Its batch", text.count),
    Column("peer_s", "Its time", text.seconds, ("peer_low_s", "peer_high_s")),
    Column("lead", "Lead", text.factor, ("lead_low", "lead_high")),
    columns.STATUS,
)


def surface(run: Run) -> Iterator[Chart]:
    usual = [p for p in on_whole_device(run.points) if p.workload.conditions == ("loaded", "warm")]
    items = fullest_size(usual) if usual else 0
    points = [point for point in usual if point.items == items]
    peers = [point for point in points if _is_peer(point) and point.time]
    ours = grouped(
        by_ladder(point for point in points if not _is_peer(point)),
        lambda point: series_key(point, *_VARYING),
    )
    if surfaces := [series for series in ours.values() if _is_swept(series)]:
        yield _chart(run, sorted(surfaces, key=len, reverse=True), peers)


def _is_peer(point: Point) -> bool:
    return point.variant.startswith("python/") or point.variant == "cuda/cusparse"


def _question(point: Point) -> Workload:
    return point.workload._replace(batched=False)


def _is_swept(series: Sequence[Point]) -> bool:
    timed = grouped((point for point in series if point.time), _question).values()
    return sum(len({p.batch for p in row}) >= _LEAST_BATCHES for row in timed) >= _LEAST_QUESTIONS


def _hits(point: Point) -> float:
    return math.inf if point.workload.top == "all" else int(point.workload.top)


def _rows_of(series: Sequence[Point]) -> dict[Workload, dict[int, Point]]:
    """The tops come first, then the other orders, and then the filters."""

    def place(point: Point) -> tuple[object, ...]:
        _, terms, order, kept = point.workload.question
        return terms, kept, order != "similarity", order, _hits(point), point.batch

    rows = grouped(sorted(series, key=place), _question)
    return {question: {point.batch: point for point in row} for question, row in rows.items()}


def _seconds(point: Point) -> float:
    return point.time.value if point.time else math.inf


def _best_peer(point: Point, peers: Sequence[Point]) -> Point | None:
    """A peer may divide a batch, or give fewer hits. Its plain search stands in for another order
    or a filter, since it would else be charged with the whole ranking that those are picked from.
    """
    asked = _question(point)._replace(top="")
    questions = asked, asked._replace(rank_by="similarity", filter="")
    rivals = [
        peer
        for peer in peers
        if peer.uses_gpu == point.uses_gpu
        and peer.batch <= point.batch
        and _hits(peer) <= _hits(point)
        and _question(peer)._replace(top="") in questions
    ]
    return min(rivals, key=lambda peer: (_seconds(peer), -_hits(peer)), default=None)


def _decade(point: Point) -> int:
    """The first colour is for less than a microsecond."""
    return min(max(math.floor(math.log10(_seconds(point))) + 7, 0), len(TIME_COLOURS) - 1)


def _key(decade: int) -> Key:
    low, high = (text.seconds(10.0 ** (decade + step)) for step in (-7, -6))
    is_last = decade == len(TIME_COLOURS) - 1
    label = f"From {low}" if is_last else f"{low} to {high}" if decade else f"Under {high}"
    return Key(label, colour=TIME_COLOURS[decade])


def _tile(point: Point, lead: Estimate | None) -> Tile:
    if not point.time:
        return Tile("×")
    below = text.factor(float(f"{lead.value:.2g}")) if lead else ""
    is_lost = lead is not None and lead.value < 1
    return Tile(text.digits(1e6 * point.time.value), below, TIME_COLOURS[_decade(point)], is_lost)


def _steepest_rise(name: str, series: Sequence[Point]) -> str:
    rises = [
        (_seconds(larger) / _seconds(smaller), question, smaller.batch, larger.batch)
        for question, row in _rows_of(series).items()
        for smaller, larger in combinations([p for p in row.values() if p.time], 2)
    ]
    rise, question, smaller, larger = max(rises)
    if rise <= 1:
        return f"With {name}, no larger batch costs more per query."
    return (
        f"With {name}, a larger batch costs at most {text.percent(rise - 1)} more per query "
        f"({question.describe()}: {larger:,} against {smaller:,})."
    )


def _chart(run: Run, surfaces: Sequence[Sequence[Point]], peers: Sequence[Point]) -> Chart:
    shown = [point for series in surfaces for point in series]
    labels = Labels(shown, *_VARYING)
    best = {point: _best_peer(point, peers) for point in shown}
    table, parts = Table(_COLUMNS), []
    for series in surfaces:
        rivals = text.listed(p.variant for p in peers if p.uses_gpu == series[0].uses_gpu)
        heading = labels.label(series[0]) + f", beside {rivals}" * bool(rivals)
        batches, rows = sorted({point.batch for point in series}), []
        for question, row in _rows_of(series).items():
            tiles = {}
            for batch, point in row.items():
                peer = best[point]
                lead = ratio(peer.time, point.time) if peer else None
                tiles[batch] = _tile(point, lead)
                own = (*columns.variant_cells(point, *_VARYING), question.describe(), batch)
                other = peer and (peer.variant, _question(peer).describe(), peer.batch, peer.time)
                table.rows.append(
                    (*own, point.time, *(other or [None] * 4), lead, columns.status(point))
                )
            label = text.printable(text.capital(question.describe()), 100)
            rows.append((label, [tiles.get(batch, Tile("")) for batch in batches]))
        parts.append(TileTable(heading, [str(batch) for batch in batches], rows))
    used = list(dict.fromkeys(filter(None, best.values())))
    notes = [
        "Below each time is the lead over the best peer on the same device, and a frame marks "
        "a cell that the peer wins. A peer counts with its best batch size and top up to the "
        "cell's, and with its unfiltered search in the default order where that is quicker."
    ] * bool(used)
    notes += ["A cross is a point without a time."] * any(not point.time for point in shown)
    notes += [_steepest_rise(labels.label(series[0]), series) for series in surfaces]
    notes += captions.measurement_notes([*shown, *used], [run], intervals=False)
    return Chart(
        name="surface",
        title="Time per query, by question and batch size",
        subtitle=f"{text.counted(shown[0].items, 'item')} of {run.dataset.describe()}; "
        f"{run.queries.describe()}. {run.machine.describe(shown)}.",
        body=Tiles("µs per query, in batches of", parts),
        table=table,
        notes=notes + labels.note(),
        keys=[_key(decade) for decade in sorted({_decade(p) for p in shown if p.time})],
    )
