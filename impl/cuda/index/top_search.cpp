#include "impl/cuda/index/top_search.hpp"

#include <algorithm>

namespace graphcode::cuda {

void TopSearch::rank(const TopView& view, Span<const Query> queries, Rankings& out,
                     PhaseTimes* phases) {
  const auto is_taken = [&](const Query& query) { return single_.takes(view, query); };
  if (queries.size() > routing::most_single_queries ||
      !std::all_of(queries.begin(), queries.end(), is_taken)) {
    single_.release_gpu();
    batch_.rank(view, queries, out, phases);
    return;
  }
  for (std::size_t q = 0; q < queries.size(); ++q) {
    out.assign(q, single_.rank(view, queries[q], out.length(), phases));
  }
}

}  // namespace graphcode::cuda
