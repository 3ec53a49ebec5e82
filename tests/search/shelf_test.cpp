#include "search/shelf.hpp"

#include <gtest/gtest.h>

#include <future>

namespace graphcode::search {
namespace {

TEST(Shelf, AThreadGetsBackWhatItHadLastAndOtherwiseAnothers) {
  Shelf<int> shelf;
  EXPECT_EQ(shelf.take(), nullptr);
  shelf.put(std::make_unique<int>(1));
  std::async(std::launch::async, [&] { shelf.put(std::make_unique<int>(2)); }).get();
  EXPECT_EQ(*shelf.take(), 1);
  EXPECT_EQ(*shelf.take(), 2);
  EXPECT_EQ(shelf.take(), nullptr);
}

TEST(Shelf, FreesWhatItCannotHoldAndAtLastTheRest) {
  const auto counted = std::make_shared<int>();
  {
    Shelf<std::shared_ptr<int>> shelf;
    for (int i = 0; i < 3000; ++i) shelf.put(std::make_unique<std::shared_ptr<int>>(counted));
    EXPECT_GT(counted.use_count(), 256);
    EXPECT_LT(counted.use_count(), 3000);
  }
  EXPECT_EQ(counted.use_count(), 1);
}

}  // namespace
}  // namespace graphcode::search
