# What a query costs when there is next to nothing to search: the launch, the bus and the wait.
dataset: {generate: wapo, items: 32768, seed: 1}
sizes: [200, all]
queries: 200
top: [10, all]
variants: [cuda/sparse, cuda/index, {name: cuda/resident, top: 10}]
repetitions: 6
time_limit: 5
