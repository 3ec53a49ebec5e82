#pragma once

#include <functional>

#include "graphcode/progress.hpp"
#include "graphcode/variant.hpp"

namespace graphcode::search {

/// Takes the rankings of the queries from `first` on. It is called in order and never twice at
/// once, on another thread, while the next batch is searched.
using RankingSink = std::function<void(std::size_t first, const Rankings& rankings)>;

/// Searches for each of `queries` in turn, in batches whose memory is bounded.
void search_each(Variant& variant, CollectionView queries, std::size_t top, const RankingSink& sink,
                 const ProgressCallback& progress = {});

}  // namespace graphcode::search
