# The thesis's motive: is a graph database too slow? Here it is Ladybug, which is not Neo4j.
# First run: pip install ladybug. Then: python -m graphcode run thesis/database
dataset: {generate: wapo, items: 100000, seed: 1}  # shaped like the graphs of --method gmaf
queries: {fresh: 64}
top: [10, all]
variants:
  - {name: python/ladybug, threads: 1}
  - sequential/index
  - {name: sequential/thesis, top: all}
baseline: python/ladybug
phases: false
repetitions: 6
rounds: 6
time_limit: 900
reported:
  - {label: "Neo4j, at best", source: "Steinert's talk, spoken", items: 100000, seconds: 5}
  - {label: "Neo4j, at worst", source: "Steinert's talk, spoken", items: 100000, seconds: 10}
