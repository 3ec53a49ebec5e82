"""Result folders with made-up numbers from made-up machines. Nothing here was measured.

To look at their figures: python tests/plots/made_up.py DIR && build/graphcode plot DIR
"""

import json
import random
import sys
from pathlib import Path

SIZES = (1000, 3000, 10_000, 30_000, 100_000, 300_000, 728_618)
DENSE_KERNELS = ("naive", "tiled", "warp", "dynamic", "cells", "cells_reduce")
# Seconds per query, and seconds per item.
COSTS = {
    "sequential/thesis": (0, 3.6e-5),
    "sequential/dense": (0, 4e-6),
    "sequential/sparse": (2e-6, 3.1e-7),
    "sequential/index": (4e-6, 6e-9),
    "cuda/naive": (2e-3, 9e-8),
    "cuda/tiled": (4e-4, 3.5e-8),
    "cuda/warp": (9e-5, 6e-9),
    "cuda/dynamic": (5e-4, 5e-8),
    "cuda/cells": (3e-4, 9e-7),
    "cuda/cells_reduce": (2e-4, 2e-7),
    "cuda/cusparse": (2e-4, 4.5e-9),
    "cuda/sparse": (5e-5, 5e-10),
    "cuda/index": (2e-5, 4e-11),
    "sharded/stream": (3e-4, 3e-7),
    "sharded/devices": (1.2e-4, 6e-10),
}


def machine(name="made-up-a", gpu="Made-up GPU A 80GB", cores=16):
    card = {
        "name": gpu,
        "count": 1,
        "multiprocessors": 132,
        "cores": 16_896,
        "copy_bytes_per_s": 3e12,
        "upload_bytes_per_s": 55e9,
    }
    return {
        "name": name,
        "cpu": "Made-up CPU 8480C @ 2.00GHz",
        "usable_cores": cores,
        "copy_bytes_per_s": 1.2e11,
        "copy_bytes_per_s_one_core": 1.2e10,
        "gpu": card if gpu else None,
        "jetson": None,
    }


def point(variant, items, seconds, samples=10, noise=0.0, **changes):
    draw = random.Random(f"{variant}{items}{changes}")
    times = sorted(seconds * (1 + noise * draw.uniform(-1, 1)) for _ in range(samples))
    gpu = variant.startswith(("cuda/", "sharded/"))
    shares = {"upload": 0.05, "score": 0.6, "order": 0.2, "download": 0.15 * gpu}
    median = (times[samples // 2] + times[(samples - 1) // 2]) / 2
    return {
        "variant": variant,
        "options": {},
        "items": items,
        "threads": 1,
        "uses_threads": variant.startswith(("openmp/", "tbb/")),
        "uses_gpu": gpu,
        "top": "all",
        "batch": 1,
        "queries": 1,
        "order": "loaded",
        "cache": "warm",
        "status": "ok",
        "reason": "",
        "samples_s": times,
        "median_s": median,
        "low_s": times[1] if samples >= 6 else None,
        "high_s": times[-2] if samples >= 6 else None,
        "prepare_s": items * 2e-6,
        "bytes": {
            "scanned": 860 * items if variant.endswith("/sparse") else 0,
            "streamed": 14_500 * items if variant == "sharded/stream" else 0,
        },
        "phases_s": {name: share * median for name, share in shares.items()},
        "score_samples_s": [time * shares["score"] for time in times],
        "joules": 300 * median if gpu else None,
        "flags": [],
    } | changes


def failed(variant, items, status, reason="made up", **changes):
    nothing = dict.fromkeys(("median_s", "low_s", "high_s", "phases_s", "joules"))
    empty = {"samples_s": [], "score_samples_s": []}
    return point(variant, items, 1, status=status, reason=reason, **nothing, **empty, **changes)


def modelled(variant, items, threads=1, slower=1.0, **changes):
    family, idea = variant.split("/")
    threaded = family in ("openmp", "tbb")
    fixed, each = COSTS[f"sequential/{idea}" if threaded else variant]
    if threaded:
        serial = {"thesis": 0.004, "sparse": 0.02, "index": 0.08}[idea] * (1 + (family == "tbb"))
        fixed, each = fixed + 1e-5, each * (serial + (1 - serial) / threads)
    if family == "cuda" and idea in DENSE_KERNELS:
        changes["options"] = {"block": "128", "sort": "device"} | changes.get("options", {})
    seconds = slower * (fixed + each * items)
    samples = 1 if seconds > 10 else 10
    return point(variant, items, seconds, samples, 0.06, threads=threads, **changes)


def dataset(items=728_618, profile="wapo", **changes):
    recipe = {"items": items, "profile": profile, "seed": 1} | changes
    return {"hash": "-".join(map(str, recipe.values())), "origin": "generated"} | recipe


def write(folder, points, /, **changes):
    run = {
        "schema": 1,
        "name": Path(folder).name,
        "title": "Made-up numbers",
        "started": "2025-01-01T00:00:00Z",
        "complete": True,
        "baseline": {"variant": "sequential/thesis", "options": ""},
        "dataset": dataset(),
        "queries": {"count": 1, "mean_terms": 73, "mean_edges": 119, "names": ["0000000007.gc"]},
        "build": {"version": "0", "commit": "0000000", "dirty": False, "cxx": "made up"},
        "machine": machine(),
        "ranks": 1,
        "reported": [],
    } | changes
    Path(folder).mkdir(parents=True, exist_ok=True)
    Path(folder, "run.json").write_text(json.dumps(run, indent=1))
    Path(folder, "points.jsonl").write_text("".join(json.dumps(p) + "\n" for p in points))
    return Path(folder)


def small(folder, **changes):
    """The baseline takes 1 ms per item; the other variant is 50 and then 200 times as fast."""
    points = [point("sequential/thesis", n, n * 1e-3) for n in (100, 1000)]
    points += [point("cuda/index", 100, 2e-3), point("cuda/index", 1000, 5e-3)]
    return write(folder, points, **changes)


def awkward(folder):
    """Names that mean something to HTML, LaTeX, mathtext, a spreadsheet or a terminal."""
    names = ("=cmd|' /C calc'!A0", "lab/$x^2$ \\input{a} 5%&#~", "[x]/<script>alert(1)</script>")
    points = [point("sequential/thesis", n, n * 1e-3) for n in (100, 1000)]
    points += [
        point(name, n, n * 1e-4 / (1 + place), options={"@mode": '"a,b"\n\x1b[31m-é'})
        for place, name in enumerate(names)
        for n in (100, 1000)
    ]
    points += [failed("lab/" + "long" * 30, 1000, "wrong", "</td><img src=x>")]
    reported = [{"label": "$\\frac$<b>", "source": "+x_y", "items": 1000, "seconds": 2}]
    changes = {"machine": machine("../<i>", "$GPU$"), "title": "</title><script>", "name": "../up"}
    return write(folder, points, reported=reported, **changes)


def with_users_variants(folder):
    """Variants written in Python have no phases, and say themselves whether they use a GPU."""
    points = []
    for n in SIZES[:5]:
        points += [modelled(v, n) for v in ("sequential/thesis", "sequential/index", "cuda/index")]
        points.append(point("cuda/resident", n, 8e-6 + 2e-11 * n))
        points += [
            point(name, n, fixed + each * n, uses_gpu=gpu, phases_s=None, score_samples_s=[])
            for name, fixed, each, gpu in (
                ("python/scipy", 3e-4, 4e-8, False),
                ("python/torch", 4e-4, 1e-9, True),
                ("mine/x", 1e-5, 2e-6, False),
                ("mine/index", 1e-5, 1e-7, False),
            )
        ]
    return write(folder, points)


def crowded(folder):
    """As dense as a real run of all variants, with a thread sweep, failures and others' figures."""
    threaded = [f"{f}/{idea}" for f in ("openmp", "tbb") for idea in ("thesis", "sparse", "index")]
    stream = {"options": {"of": "cuda/warp", "memory_limit": "3GB"}}
    points = []
    for n in SIZES:
        points += [modelled(v, n, **(stream if v == "sharded/stream" else {})) for v in COSTS]
        points += [modelled(variant, n, 16) for variant in threaded]
        points += [modelled("cuda/naive", n, slower=2.5, options={"sort": "host"})]
    options = {"block": "128", "sort": "device"}
    points += [failed("cuda/cells", n, "out_of_memory", options=options) for n in SIZES[-2:]]
    points += [modelled(v, 100_000, threads) for v in threaded for threads in (1, 2, 4, 8)]
    source = "a made-up paper"
    reported = [
        {"label": "sequential", "source": source, "items": 100_000, "seconds": 5},
        {"label": "CUDA", "source": source, "items": 100_000, "seconds": 0.1},
        {"label": "best on a small card", "source": source, "items": 100_000, "speedup": 225},
        {"label": "for this card", "source": source, "speedup": 16_711, "kind": "theoretical"},
    ]
    return write(folder, points, reported=reported)


def sweeps(folder):
    """Block and batch sizes, parts of the GPU, item order and cold caches."""
    points = [modelled("sequential/thesis", 100_000)]
    for place, variant in enumerate(("cuda/naive", "cuda/tiled", "cuda/warp")):
        for block in (32, 64, 128, 256, 512, 1024):
            slower = 1 + abs(block.bit_length() - 8 - place) / 4
            points.append(modelled(variant, 100_000, slower=slower, options={"block": str(block)}))
        for blocks in (1, 2, 4, 8, 16, 33, 66, 132):
            slower = 400 * (0.002 * place + 1 / blocks)
            options = {"max_blocks": "all" if blocks == 132 else str(blocks)}
            points.append(modelled(variant, 100_000, slower=slower, options=options))
        for block in ("128", "256", "512"):
            other = {"variant": variant, "items": 100_000, "options": {"block": block}}
            points.append(modelled(**other, slower=0.7 + place / 5, order="by_size"))
            points.append(modelled(**other, slower=1.6, cache="cold"))
    for batch in (1, 16, 256, 4096):
        points.append(point("cuda/index", 100_000, 2e-6 + 4e-5 / batch, batch=batch))
    points.append(point("cuda/cusparse", 100_000, 3e-4, batch=64))
    options = {"block": "1024", "sort": "device"}
    points.append(failed("cuda/tiled", 100_000, "error", options=options))
    return write(folder, points, machine=machine("made-up-s"), dataset=dataset(seed=2))


def surface(folder):
    """The GPU's index is slow in one cell, and fails in another."""
    questions = [{"top": top} for top in (10, 100, 1000)]
    questions += [{"top": 10, "rank_by": order} for order in ("normalised", "recommendation")]
    questions += [{"top": 10, "filter": "share:0.01"}]
    odd = {(100, 4): point("cuda/index", 1000, 2e-3, top=100, batch=4)}
    odd[1000, 16384] = failed("cuda/index", 1000, "out_of_memory", top=1000, batch=16384)
    points = []
    for asked, batch in ((asked, 2**power) for asked in questions for power in range(15)):
        each = 3e-8 * asked["top"] + 2e-5 / batch
        usual = point("cuda/index", 1000, each, batch=batch, **asked)
        points.append(odd.get((asked["top"], batch), usual))
        points += [point("sequential/index", 1000, 2e-4, batch=batch, **asked)] * (batch < 8)
    for asked in questions[:2]:
        points.append(point("python/scipy", 1000, 1e-2, **asked))
        points.append(point("cuda/cusparse", 1000, 1e-3, **asked))
        points.append(point("python/torch", 1000, 1e-4, batch=16, uses_gpu=True, **asked))
    points.append(point("cuda/cusparse", 1000, 5e-4, **questions[3]))
    return write(folder, points)


def small_machines(folder):
    variants = ("sequential/thesis", "openmp/thesis", "cuda/naive", "cuda/warp", "cuda/index")
    for name, gpu, cores, slower, sizes in (
        ("made-up-desktop", "Made-up GPU B 3GB", 6, 5, SIZES[:6]),
        ("made-up-board", "Made-up GPU C", 4, 90, SIZES[:5]),
        ("made-up-laptop", None, 2, 1.4, SIZES[:5]),
    ):
        points = [
            failed(variant, n, "skipped", "no GPU")
            if variant.startswith("cuda/") and not gpu
            else modelled(
                variant,
                n,
                cores if variant.startswith("openmp/") else 1,
                slower if variant.startswith("cuda/") else slower**0.4,
            )
            for variant in variants
            for n in sizes
        ]
        changes = {"machine": machine(name, gpu, cores), "dataset": dataset(sizes[-1])}
        write(Path(folder, name, "thesis"), points, **changes)


def item_sizes(folder):
    for dimension, items in ((10, 100_000), (50, 20_000), (200, 2000), (1000, 100), (2000, 25)):
        points = [
            point(variant, items, fixed + items * each * dimension**power, noise=0.05)
            for variant, fixed, each, power in (
                ("sequential/thesis", 0, 2e-9, 3),
                ("cuda/naive", 1e-4, 2e-12, 3.2),
                ("cuda/warp", 5e-5, 4e-12, 2.4),
                ("cuda/cells_reduce", 2e-4, 2e-10, 1.6),
            )
        ]
        data = dataset(items, "dense", dimension=dimension)
        write(Path(folder, f"dense-{dimension}"), points, dataset=data)


def ranks(folder):
    for count in (1, 2, 4, 8):
        points = [
            point(variant, items, each * items * (0.03 + 0.97 / count), noise=0.04)
            for variant, each in (("sequential/sparse", 3e-7), ("sequential/index", 6e-9))
            for items in {800_000, 100_000 * count}
        ]
        changes = {"machine": machine("made-up-cluster", None), "dataset": dataset(800_000, seed=3)}
        write(Path(folder, f"ranks-{count}"), points, ranks=count, **changes)


def everything(folder):
    crowded(Path(folder, "made-up-a", "crowded"))
    item_sizes(Path(folder, "made-up-a"))
    sweeps(Path(folder, "made-up-s", "sweeps"))
    small_machines(folder)
    ranks(Path(folder, "made-up-cluster"))
    return Path(folder)


if __name__ == "__main__":
    everything(sys.argv[1])
