dataset: {generate: dense, items: 1e3, seed: 2, dimension: 10}
sizes: &sizes [10, 0100, all]
queries: [0000000001.gc]
top: [10, all]
batch: 1
threads: [1, all]
variants:
  - sequential/*
  - {name: cuda/naive, block: [128, 1_024], sort: host, sizes: *sizes}
  - {name: sharded/stream, of: cuda/naive, memory_limit: 3GB}
baseline: sequential/thesis
repetitions: 10
time_limit: 0.5
order: by_size
cache: cold
