# The time per query for every top, order and filter, at every batch size, beside the peers.
# For real text, add: --set dataset=datasets/wikipedia.gcpack
dataset: {generate: wapo, items: 728618, seed: 1}  # shaped like the graphs of --method gmaf
queries: {fresh: 16384}
top: 10
batch: [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384]
variants:
  - {name: cuda/index, top: [10, 100, 1000]}
  - {name: cuda/index, top: [128, 129], batch: [1, 2, 4]}  # A single query's kernel ends at 128.
  - {name: cuda/index, rank_by: &orders [recommendation, inferencing, normalised, weighted]}
  - name: cuda/index
    filter: &filters [{share: 0.5}, {share: 0.01}, {share: 0.0001}, {min_similarity: 0.5}]
  # A peer's top 10 stands in for the harder questions.
  - &peers {name: [cuda/cusparse, python/torch], batch: [1, 2, 4, 8, 16, 64, 256], queries: 256}
  - {<<: *peers, name: cuda/cusparse, rank_by: weighted}
  - &cpu {name: sequential/index, batch: [1, 16, 256], queries: 256}
  - {<<: *cpu, top: [100, 1000]}
  - {<<: *cpu, rank_by: *orders}
  - {<<: *cpu, filter: *filters}
  - {name: python/scipy, batch: 1, queries: 64}
  - {name: python/bm25s, rank_by: weighted, batch: [1, 16], queries: 256}
baseline: cuda/cusparse
phases: false
counters: false
repetitions: 6
rounds: 1
time_limit: 20
