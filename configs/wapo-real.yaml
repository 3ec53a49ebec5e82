# The thesis's curves on the Washington Post archive, which NIST licenses.
# First run: graphcode import WashingtonPost.v4.tar.gz --out datasets/wapo.gcpack
dataset: ../datasets/wapo.gcpack
sizes: [1000, 10000, 100000, all]
queries: 1
top: all
time_limit: 20
