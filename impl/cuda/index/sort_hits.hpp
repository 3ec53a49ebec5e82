#pragma once

#include <vector>

#include "graphcode/ranking.hpp"

namespace graphcode::cuda {

/// Puts the `top` best of `hits` first, in rank order. They are of different items, and at least
/// `top`. `spare` is working space.
void sort_best(std::vector<Hit>& hits, std::size_t top, std::vector<Hit>& spare);

}  // namespace graphcode::cuda
