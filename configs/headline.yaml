# What did the algorithm give, and what the hardware? A top 10 by the thesis's algorithm and by the
# index, each on one core, on all cores and on a GPU. The baseline takes about ten minutes.
# First run: datasets/fetch --method gmaf wikipedia
dataset:
  - ../datasets/wikipedia.gcpack
  - {generate: wapo, items: 728618, seed: 1}
top: 10
variants:
  # These limits leave six samples, and so give the speedups an interval.
  - {name: sequential/thesis, time_limit: 240}
  - {name: openmp/thesis, time_limit: 120}
  - {name: cuda/naive, sort: merge}  # Like the thesis's sort, it only compares.
  - {name: [sequential/index, openmp/index, cuda/index]}
  - {name: [cuda/cusparse, python/torch]}
baseline: sequential/thesis
phases: false
counters: false
repetitions: 6
time_limit: 20
