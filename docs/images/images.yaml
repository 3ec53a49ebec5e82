# The images of the manual. scripts/redraw draws them from the latest committed runs.
runs: ../../results/h100
define:
  - &ladder ../../results/h100/*-ladder*
  - &dynamic ../../results/h200/*-dynamic-*

figures:
  - name: headline
    kind: speedup-size
    runs: &wapo ../../results/h100/????-??-??-wapo
    title: How much faster than the thesis's sequential algorithm?
    subtitle: Ranking all generated articles for a query. We measured each line on an H100 and its 16 CPU cores.
    notes: false
    variants:
      - {name: cuda/index, label: "Our index, GPU"}
      - {name: openmp/index, label: "Our index, 16 cores", colour: "#0072b2", marker: s, fill: full, dashes: solid}
      - {name: sequential/index, label: "Our index, one core", colour: "#009e73", marker: ^, fill: full}
      - {name: openmp/thesis, label: "Its algorithm, 16 cores", fill: full}
    x: {label: Articles in the collection}
    y: {label: Speedup over its algorithm on one core, limits: [1, auto]}
    size: [6.2, 3.1]
    legend: right
  - {kind: speedup-size, runs: *wapo}
  - {kind: speedup-threads, runs: *wapo}
  - {kind: ranks-strong, runs: "../../results/h100/*-scale-ranks-*"}
  - {kind: machines, runs: "../../results/*/*-machines"}
  - name: thesis-claims
    kind: speedup-size
    where: {config: thesis-claims}
    # The counting sort would hide the merge sort.
    variants: [cuda/index, {name: cuda/naive, sort: [host, merge]}, openmp/thesis, sequential/thesis]
  - {kind: speedup-gpu-cores, where: {config: thesis-cores}}
  - {kind: item-order, where: {config: thesis-divergence, max_blocks: 1}}
  - {kind: item-size, where: {config: thesis-dimension*}}
  - {kind: steps, runs: *ladder}
  - {kind: surface, runs: ../../results/h200/*-surface}
  - {name: surface-core, kind: surface, runs: ../../results/two-cores/*-surface}

tables:
  - name: headline-table
    runs: ../../results/two-cores/*-headline
    columns: items
    value: speedup
    variants:
      - {name: openmp/thesis, label: "The thesis's algorithm, two cores"}
      - {name: sequential/index, label: "Our index, one core"}
      - {name: openmp/index, label: "Our index, two cores"}
  - name: weighted-gpu-table
    runs: ../../results/h200/*-weighted-gmaf
    where: {query_terms: all}
    columns: batch
    unit: us
    intervals: none
    variants: [cuda/index, cuda/cusparse]
  - name: dynamic-table
    runs: *dynamic
    where: {items: [20000, 100000, 126236]}
    columns: config
    value: speedup
    variants:
      - {name: cuda/dynamic, children: one, label: One child grid}
      - {name: cuda/dynamic, children: none, sort: device, label: A grid from the host}
      - {name: cuda/dynamic, children: each, label: A child grid for each item}
      - {name: cuda/dynamic, sort: child, label: "One child grid, and the sort from the GPU"}

numbers:
  - &baseline {name: RealBaseline, runs: ../../results/two-cores/*-headline, variant: sequential/thesis, value: time}
  - {<<: *baseline, name: GeneratedBaseline, where: {items: 728618}}
  - {name: LadderGpu, runs: *ladder, where: {config: ladder}, variant: cuda/naive, value: gpu}
  - {name: DynamicGpu, runs: *dynamic, where: {config: dynamic-wapo}, variant: cuda/warp, value: gpu}
