# The same as thesis-database, on the entries of the GCIDE dictionary.
# First run: datasets/fetch --method gmaf gcide
dataset: ../../../datasets/gcide.gcpack
queries: {fresh: 64}
top: [10, all]
variants:
  - {name: python/ladybug, threads: 1}
  - sequential/index
baseline: python/ladybug
phases: false
repetitions: 6
rounds: 6
time_limit: 900
