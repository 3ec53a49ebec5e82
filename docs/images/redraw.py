"""Redraws the images of the docs from the committed runs. In the checkout's root:

PYTHONPATH=plots .venv/bin/python docs/images/redraw.py
"""

import shutil
import tempfile
import warnings
from pathlib import Path

from graphcode_plots import draw

IMAGES = Path(__file__).resolve().parent
RESULTS = IMAGES.parents[1] / "results"
# For each image, its figure and its runs as MACHINE/CONFIG.
SOURCES = {
    "speedup-size": ("speedup-size", ["h100/wapo"]),
    "phases": ("phases", ["h100/wapo"]),
    "speedup-threads": ("speedup-threads", ["h100/wapo"]),
    "ranks-strong": ("ranks-strong", ["h100/scale-ranks-*"]),
    "ranks-weak": ("ranks-weak", ["h100/scale-ranks-*"]),
    "machines": ("machines", ["h100/thesis-claims", "two-cores/thesis-claims"]),
    "thesis-claims": ("speedup-size", ["h100/thesis-claims"]),
    "speedup-gpu-cores": ("speedup-gpu-cores", ["h100/thesis-cores"]),
    "item-order": ("item-order", ["h100/thesis-divergence"]),
    "item-size": ("item-size", ["h100/thesis-dimension-*"]),
}


def latest_runs(patterns: list[str]) -> list[Path]:
    """A run's folder is named DATE-CONFIG. Of several dates, the last is taken."""
    runs = {
        (run.parent, run.name.split("-", 3)[3]): run
        for pattern in patterns
        for run in sorted(RESULTS.glob(pattern.replace("/", "/????-??-??-")))
    }
    return list(runs.values())


if __name__ == "__main__":
    warnings.filterwarnings("ignore", ".* different datasets")  # As item-size needs them.
    for image, (figure, patterns) in SOURCES.items():
        with tempfile.TemporaryDirectory() as folder:
            drawn = draw(latest_runs(patterns), folder, "png", only=figure)[0]
            print(shutil.copyfile(drawn, IMAGES / f"{image}.png"))
