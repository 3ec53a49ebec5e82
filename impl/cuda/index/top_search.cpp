#include "impl/cuda/index/top_search.hpp"

namespace graphcode::cuda {

void TopSearch::rank(const TopView& view, const Aim& aim, Span<const Query> queries,
                     const Filter& filter, Rankings& out, PhaseTimes* phases) {
  if (aim.order == RankBy::similarity && queries.size() == 1 &&
      out.length() <= routing::most_single_top && single_.takes(view, queries[0])) {
    const std::uint32_t least_terms = filter.has_threshold() ? filter.least_terms(queries[0]) : 0;
    std::vector<Hit>& hits =
        single_.rank(view, queries[0], out.length(), {aim.subset, least_terms}, phases);
    hits.resize(out.length(), {no_hit, 0});
    return out.assign(0, hits);
  }
  single_.release_gpu();
  batch_.rank(view, aim, queries, filter, out, phases);
}

}  // namespace graphcode::cuda
