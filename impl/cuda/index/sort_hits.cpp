// A comparison sort mispredicts half of its branches, which for 200 hits takes about as long as the
// GPU's whole search. These two sorts have no branch that depends on the order.
#include "impl/cuda/index/sort_hits.hpp"

#include <algorithm>
#include <array>

namespace graphcode::cuda {
namespace {

void sort_by_counting(std::vector<Hit>& hits, std::vector<Hit>& spare) {
  spare = hits;
  for (const Hit& hit : spare) {
    std::size_t rank = 0;
    for (const Hit& other : spare) {
      rank += static_cast<std::size_t>(other.score + (other.index < hit.index ? 1 : 0) > hit.score);
    }
    hits[rank] = hit;
  }
}

/// A stable radix sort by ascending `key`, which skips the bytes that all hits agree in.
template <typename Key>
void sort_by_bytes(std::vector<Hit>& hits, std::vector<Hit>& spare, Key key) {
  std::uint64_t differing = 0;
  for (const Hit& hit : hits) differing |= key(hit) ^ key(hits[0]);
  spare.resize(hits.size());
  for (unsigned shift = 0; differing != 0; shift += 8, differing >>= 8U) {
    if ((differing & 0xFFU) == 0) continue;
    std::array<std::uint32_t, 256> starts{};
    for (const Hit& hit : hits) ++starts[key(hit) >> shift & 0xFFU];
    std::uint32_t start = 0;
    for (std::uint32_t& count : starts) start += std::exchange(count, start);
    for (const Hit& hit : hits) spare[starts[key(hit) >> shift & 0xFFU]++] = hit;
    hits.swap(spare);
  }
}

}  // namespace

void sort_best(std::vector<Hit>& hits, std::size_t top, std::vector<Hit>& spare) {
  constexpr std::size_t most_counted = 48;
  constexpr std::size_t most_sorted_per_wanted = 4;
  if (hits.size() > std::max(most_counted, most_sorted_per_wanted * top)) {
    keep_best(hits, top);
  } else if (hits.size() <= most_counted) {
    sort_by_counting(hits, spare);
  } else {
    sort_by_bytes(hits, spare, [](const Hit& hit) { return std::uint64_t{hit.index}; });
    sort_by_bytes(hits, spare, [](const Hit& hit) { return ~hit.score; });
  }
}

}  // namespace graphcode::cuda
