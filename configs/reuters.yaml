# Every variant on 2,158 Reuters news stories.
# First run: datasets/fetch reuters
dataset: ../datasets/reuters.gcpack
sizes: [200, 700, all]
queries: 5
top: [10, all]
time_limit: 5
