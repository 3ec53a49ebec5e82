# Every variant on the 126,000 entries of the GCIDE dictionary: real text at the thesis's scale.
# First run: datasets/fetch gcide
dataset: ../datasets/gcide.gcpack
queries: 3
top: [10, all]
repetitions: 6
time_limit: 5
