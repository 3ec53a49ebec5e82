# The top 10 of the median article, with the thesis's algorithm in the same run.
dataset: {generate: wapo, items: 728618, seed: 1}
queries: 1
top: 10
variants:
  - sequential/thesis
  - sequential/index
  - {name: [openmp/thesis, tbb/thesis], repetitions: 3}
  - cuda/cusparse
  - cuda/sparse
  - cuda/index
  - cuda/resident
repetitions: 10
time_limit: 20
