"""A variant's look, which follows from its name, and the page presets."""

from __future__ import annotations

import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

FONT = "DejaVu Sans"  # It comes with matplotlib, so a figure is the same everywhere.
INK, MUTED, FAINT, GRID = "#1c2128", "#59626d", "#aab1ba", "#e7eaee"

Fill = Literal["full", "none", "left", "bottom", "right", "top"]
Dashes = tuple[float, ...]

# In the ladder's order. Most colours are from the colour-blind-safe sets of Okabe and Ito and of
# Paul Tol. Marker and fill differ too, so that nothing depends on colour alone.
_IDEAS = {
    "thesis": ("#3b4048", "o"),
    "dense": ("#999933", "p"),
    "naive": ("#e69f00", "v"),
    "tiled": ("#56b4e9", "^"),
    "warp": ("#009e73", "<"),
    "dynamic": ("#aa4499", ">"),
    "cells": ("#cc79a7", "P"),
    "cells_reduce": ("#882255", "X"),
    "cusparse": ("#332288", "h"),
    "sparse": ("#0072b2", "s"),
    "index": ("#d55e00", "D"),
    "resident": ("#a50f15", "o"),
    "stream": ("#117733", "d"),
    "devices": ("#8c6d31", "*"),
    "scipy": ("#6f4c9b", "h"),
    "torch": ("#4d8f9c", "^"),
}
_FAMILIES: dict[str, tuple[Fill, Dashes]] = {
    "sequential": ("none", ()),
    "openmp": ("left", (4, 1.5)),
    "tbb": ("bottom", (1, 1.3)),
    "cuda": ("full", ()),
    "sharded": ("full", (5, 1.3, 1, 1.3)),
    "python": ("top", (6, 2)),
}
# Users' variants differ from ours: a new idea in colour, a new family in fill and dashes.
_OTHER_COLOURS = ("#44aa99", "#cc6677", "#6699cc", "#ee3377", "#997700", "#004488", "#663333")
_OTHER_MARKERS = ("8", "H", "o", "s", "^", "v", "D", "p", "P", "X", "d")
_OTHER_FAMILIES: tuple[tuple[Fill, Dashes], ...] = (
    ("right", (8, 2)),
    ("top", (2.5, 2.5)),
    ("right", (4, 1.2, 1, 1.2, 1, 1.2)),
)


# Four steps of lightness, which print apart in grey.
PHASE_COLOURS = {"upload": "#eecc66", "score": "#004488", "order": "#6699cc", "download": "#994455"}
STEM_OPACITY = 0.28
ALL_COLOURS = (*(look[0] for look in _IDEAS.values()), *_OTHER_COLOURS, *PHASE_COLOURS.values())


@dataclass(frozen=True)
class Style:
    colour: str
    marker: str = ""
    fill: Fill = "full"
    dashes: Dashes = ()
    weight: float = 1.0


IDEAL = Style(FAINT, dashes=(3, 2), weight=0.8)
REPORTED = Style(MUTED, dashes=(6, 2, 1, 2), weight=0.6)


def styles_of(variants: Iterable[str]) -> dict[str, Style]:
    """The styles in one figure. Where two names give a similar look, a user's takes another."""
    styles: dict[str, Style] = {}

    def similarity(style: Style) -> tuple[bool, bool, bool]:
        used = styles.values()
        return (
            style in used,
            any((style.marker, style.fill) == (other.marker, other.fill) for other in used),
            any(style.colour == other.colour for other in used),
        )

    # The first of equally good shifts is taken, so a variant without a clash keeps its look.
    looks = range(len(_OTHER_COLOURS) * len(_OTHER_MARKERS))
    for variant in sorted(set(variants), key=lambda name: (not _is_ours(name), name)):
        if _is_ours(variant) or len(styles) >= len(looks):  # Past that, no look may be free.
            styles[variant] = style_of(variant)
        else:
            styles[variant] = min((style_of(variant, shift) for shift in looks), key=similarity)
    return styles


def _is_ours(variant: str) -> bool:
    family, _, idea = variant.partition("/")
    return family in _FAMILIES and idea in _IDEAS


def style_of(variant: str, shift: int = 0) -> Style:
    family, _, idea = variant.partition("/")
    code = zlib.crc32(idea.encode()) + shift
    colour, marker = (None if shift else _IDEAS.get(idea)) or (
        _OTHER_COLOURS[code % len(_OTHER_COLOURS)],
        _OTHER_MARKERS[code % len(_OTHER_MARKERS)],
    )
    fill, dashes = (
        _FAMILIES.get(family) or _OTHER_FAMILIES[zlib.crc32(family.encode()) % len(_OTHER_FAMILIES)]
    )
    return Style(colour, marker, fill, dashes)


def ladder_position(variant: str) -> tuple[int, str, int, str]:
    """Sorts variants by family, and within it from the simplest idea to the fastest."""
    family, _, idea = variant.partition("/")
    return [*_FAMILIES, family].index(family), family, [*_IDEAS, idea].index(idea), idea


@dataclass(frozen=True)
class Preset:
    """Lengths are in points. A figure is as tall as its content unless `height` is set."""

    width: float
    font: float
    dpi: int
    height: float | None = None


PRESETS = {
    "column": Preset(width=3.33 * 72, font=6.5, dpi=300),
    "wide": Preset(width=7 * 72, font=7, dpi=200),
    "slides": Preset(width=960, height=540, font=14, dpi=144),
}
