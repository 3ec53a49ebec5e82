#include "impl/sharded/host_blocks.hpp"

#include <gtest/gtest.h>

#include "graphcode/errors.hpp"

namespace graphcode::testing {
namespace {

std::size_t pinned_bytes = 0;

/// Stands in for WSL2, with a cap of 1000 bytes.
std::shared_ptr<void> pin_under_a_cap(std::size_t bytes) {
  if (pinned_bytes + bytes > 1000) throw OutOfMemory("cannot pin");
  pinned_bytes += bytes;
  return {&pinned_bytes, [bytes](void*) { pinned_bytes -= bytes; }};
}

TEST(HostBlocks, ArePinnedOnlyIfAllFitBesideTheSpareBytes) {
  for (const auto& [spare, pinned] : {std::pair(100U, 900U), {101U, 0U}}) {
    const sharded::HostBlocks blocks = sharded::allocate_blocks({400, 500}, spare, pin_under_a_cap);
    EXPECT_EQ(pinned_bytes, pinned);
    ASSERT_EQ(blocks.size(), 2U);
    EXPECT_TRUE(blocks[0] && blocks[1]);
  }
}

TEST(HostBlocks, AreRefusedPastTheHostsMemory) {
  EXPECT_THROW(sharded::allocate_blocks({std::size_t{1} << 60U}, 1, pin_under_a_cap), OutOfMemory);
}

}  // namespace
}  // namespace graphcode::testing
