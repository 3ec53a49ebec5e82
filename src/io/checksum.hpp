#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace graphcode {

/// Each array is cut into blocks of 1 MiB, which are hashed with XXH64 on all usable cores. The
/// result is the XXH64 of their hashes, seeded with the XXH64 of `header`.
std::uint64_t checksum_of(std::string_view header, const std::vector<std::string_view>& arrays);

}  // namespace graphcode
