#include "impl/cuda/index/top_search.hpp"

#include <algorithm>

namespace graphcode::cuda {

void TopSearch::rank(const TopView& view, const Aim& aim, Span<const Query> queries,
                     const Filter& filter, Rankings& out, PhaseTimes* phases) {
  const auto is_single = [&](const Query& query) { return single_.takes(view, query); };
  if (aim.order == RankBy::similarity && queries.size() <= routing::most_single_queries &&
      out.length() <= routing::most_single_top &&
      std::all_of(queries.begin(), queries.end(), is_single)) {
    for (std::size_t q = 0; q < queries.size(); ++q) {
      const std::uint32_t least_terms = filter.has_threshold() ? filter.least_terms(queries[q]) : 0;
      std::vector<Hit>& hits =
          single_.rank(view, queries[q], out.length(), {aim.subset, least_terms}, phases);
      hits.resize(out.length(), {no_hit, 0});
      out.assign(q, hits);
    }
    return;
  }
  single_.release_gpu();
  batch_.rank(view, aim, queries, filter, out, phases);
}

}  // namespace graphcode::cuda
