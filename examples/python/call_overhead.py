"""Measures what a top-10 call from Python adds to the same call in C++.

Usage: python call_overhead.py [DATASET [VARIANT]]

Each query is timed both ways, back to back and in alternating order, so that the machine's drift
and the caches favour neither. The C++ time is that of Searcher::search, by a clock inside the
compiled module. The Python time includes reading the hits' indices as a NumPy array.
"""

import statistics
import sys
import time

import graphcode

QUERIES = 200
ROUNDS = 50
TOP = 10


def main() -> None:
    items = graphcode.load(sys.argv[1]) if sys.argv[1:] else graphcode.generate("wapo", 2000)
    searcher = graphcode.Searcher(items, *sys.argv[2:3])
    indices = range(0, len(items), max(len(items) // QUERIES, 1))

    def from_python(index: int) -> float:
        query = items[index]
        start = time.perf_counter()
        _ = searcher.search(query, top=TOP).items
        return time.perf_counter() - start

    def from_cpp(index: int) -> float:
        return searcher._core.time_search(index, TOP)

    native, added = [], []
    for turn in range(ROUNDS):
        for index in indices:
            from_python(index)
            ways = (from_python, from_cpp) if turn % 2 else (from_cpp, from_python)
            seconds = {way: way(index) for way in ways}
            native.append(seconds[from_cpp])
            added.append(seconds[from_python] - seconds[from_cpp])
    print(
        f"{searcher.variant}, top {TOP} of {len(items):,} items, medians of {len(added):,} pairs: "
        f"{statistics.median(native) * 1e6:.1f} us in C++, and Python adds "
        f"{statistics.median(added) * 1e6:.2f} us"
    )


if __name__ == "__main__":
    main()
