// Seeded collections with numbers for terms, and the comparison with the reference.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <random>
#include <set>

#include "core/reference.hpp"
#include "graphcode/variant.hpp"
#include "impl/cuda/support/device.hpp"

namespace graphcode::testing {

using Graph = Query;
using Graphs = std::vector<Graph>;

/// The terms from `first` up to `last`, and no edges.
inline Graph term_range(TermId first, TermId last) {
  Graph graph;
  graph.terms.resize(last - first);
  std::iota(graph.terms.begin(), graph.terms.end(), first);
  return graph;
}

/// Adds the first `count` edges in row-major order, all of one type.
inline Graph with_edges(Graph graph, std::size_t count, Cell type = 1) {
  const std::size_t others = graph.terms.size() - 1;
  for (std::size_t i = 0; i < count; ++i) {
    const auto from = static_cast<std::uint16_t>(i / others);
    const auto to = static_cast<std::uint16_t>(i % others < from ? i % others : i % others + 1);
    graph.edges.push_back({from, to, type});
  }
  return graph;
}

class Seeded {
 public:
  explicit Seeded(unsigned seed) : engine_(seed) {}

  unsigned below(std::size_t limit) { return static_cast<unsigned>(engine_() % limit); }

  /// Replaces the edges by about `count` of the types 1 to `types`.
  Graph linked(Graph graph, std::size_t count, unsigned types = 3) {
    std::map<std::pair<std::uint16_t, std::uint16_t>, Cell> cells;
    for (std::size_t i = 0; i < count && !graph.terms.empty(); ++i) {
      const unsigned from = below(graph.terms.size());
      const unsigned to = below(graph.terms.size());
      if (from != to) cells[{from, to}] = static_cast<Cell>(1 + below(types));
    }
    graph.edges.clear();
    for (const auto& [cell, type] : cells) graph.edges.push_back({cell.first, cell.second, type});
    return graph;
  }

  /// Terms 0 and 1, which every such item has, and about `words` of which low ones are common.
  Graph text(unsigned words, unsigned vocabulary) {
    std::set<TermId> terms = {0, 1};
    for (unsigned i = 0; i < words; ++i) terms.insert(below(below(vocabulary) + 1));
    Graph graph;
    graph.terms.assign(terms.begin(), terms.end());
    for (std::size_t i = 1; i < graph.terms.size(); ++i) {
      std::swap(graph.terms[i], graph.terms[below(i + 1)]);
    }
    return linked(graph, 2 * words + 2);
  }

  /// Mostly short texts, and a few several times as long.
  Graphs texts(std::size_t count, unsigned words, unsigned vocabulary) {
    Graphs items(count);
    for (Graph& item : items) item = text(below(below(20) == 0 ? 5 * words : words), vocabulary);
    return items;
  }

 private:
  std::mt19937 engine_;
};

/// The names and words are empty, since no search reads them.
inline Collection collection_of(const Graphs& items, std::size_t vocabulary) {
  struct Arrays {
    std::vector<std::uint64_t> term_offsets{0}, edge_offsets{0}, zeros;
    std::vector<TermId> terms;
    std::vector<Cell> node_types;
    std::vector<Edge> edges;
  };
  const auto own = std::make_shared<Arrays>();
  for (const Graph& item : items) {
    own->terms.insert(own->terms.end(), item.terms.begin(), item.terms.end());
    own->edges.insert(own->edges.end(), item.edges.begin(), item.edges.end());
    own->term_offsets.push_back(own->terms.size());
    own->edge_offsets.push_back(own->edges.size());
  }
  own->node_types.assign(own->terms.size(), 1);
  own->zeros.resize(std::max(items.size(), vocabulary) + 1);
  const auto strings = [&](std::size_t count) {
    return StringTable{{own->zeros.data(), count + 1}, {}};
  };
  return {{own->term_offsets, own->edge_offsets, own->terms, own->node_types, own->edges,
           strings(items.size()), strings(vocabulary)},
          own};
}

class OnGpu : public ::testing::Test {
 protected:
  void SetUp() override {
    const std::string skip_reason = cuda::gpu_skip_reason();
    if (!skip_reason.empty()) GTEST_SKIP() << skip_reason;
  }
};

}  // namespace graphcode::testing
