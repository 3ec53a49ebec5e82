# When does one thread per cell pay? This is one size of matrix in the study of item size.
dataset: {generate: dense, dimension: 30, items: 50000, seed: 1}
queries: 1
variants:
  - {name: sequential/dense, sizes: 5000}
  - cuda/naive
  - cuda/warp
  - cuda/cells
  - cuda/cells_reduce
repetitions: 6
time_limit: 3
