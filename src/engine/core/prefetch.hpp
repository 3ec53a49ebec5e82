#pragma once

#include <algorithm>
#include <cstddef>

namespace graphcode {

/// Asks for the start of an array to be brought into the second-level cache. Past that, the
/// hardware has noticed the stream.
template <typename T>
void prefetch(const T* data, std::size_t count, std::size_t most_lines = 32) {
  constexpr std::size_t line = 64;
  const std::size_t bytes = std::min(count * sizeof(T), most_lines * line);
  for (std::size_t i = 0; i < bytes; i += line) {
    __builtin_prefetch(reinterpret_cast<const char*>(data) + i, 0, 2);
  }
}

/// For an item or a query.
template <typename Graph>
void prefetch_graph(const Graph& graph) {
  prefetch(graph.terms.data(), graph.terms.size());
  prefetch(graph.edges.data(), graph.edges.size());
}

}  // namespace graphcode
