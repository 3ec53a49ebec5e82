# When does one thread per cell pay? This is one size of matrix in the study of item size.
# cuda/naive is left out: one GPU thread would make 1 billion comparisons.
dataset: {generate: dense, dimension: 1000, items: 50, seed: 1}
queries: 1
variants:
  - {name: sequential/dense, sizes: 1}
  - cuda/warp
  - cuda/cells
  - cuda/cells_reduce
repetitions: 6
time_limit: 3
