#include "io/checksum.hpp"

#include <xxhash.h>

#include "core/parallel.hpp"

namespace graphcode {

std::uint64_t checksum_of(std::string_view header, const std::vector<std::string_view>& arrays) {
  constexpr std::size_t hashed_bytes = std::size_t{1} << 20U;
  std::vector<std::string_view> blocks;
  for (const std::string_view array : arrays) {
    for (std::size_t at = 0; at < array.size(); at += hashed_bytes) {
      blocks.push_back(array.substr(at, hashed_bytes));
    }
  }
  std::vector<std::uint64_t> hashes(blocks.size());
  parallel_ranges(blocks.size(), 16, [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i)
      hashes[i] = XXH64(blocks[i].data(), blocks[i].size(), 0);
  });
  return XXH64(hashes.data(), hashes.size() * sizeof(hashes[0]),
               XXH64(header.data(), header.size(), 0));
}

}  // namespace graphcode
