// Nothing points into memory that it has given away.
#include <gtest/gtest.h>

#include "graphcode/ranking.hpp"

namespace graphcode {
namespace {

Collection two_items() {
  return make_collection({{{"owl"}, {1}, {}}, {{"fox"}, {1}, {}}}, {"a", "b"});
}

// NOLINTBEGIN(bugprone-use-after-move)
TEST(Ownership, MovedRankingsShareNoMemoryWithTheirNewOwner) {
  const std::vector<Hit> first = {{1, one_term}};
  const std::vector<Hit> second = {{7, one_edge}};
  Rankings source;
  source.reset(1, 1);
  source.assign(0, first);
  const Rankings target = std::move(source);
  EXPECT_EQ(source.length(), 0U);
  source.reset(1, 1);
  source.assign(0, second);
  EXPECT_EQ(target[0].hits(), first);
  EXPECT_EQ(source[0].hits(), second);
}

TEST(Ownership, AMovedCollectionIsEmpty) {
  Collection source = two_items();
  Collection target;
  target = std::move(source);
  EXPECT_EQ(source.size(), 0U);
  EXPECT_EQ(target.names()[1], "b");
}
// NOLINTEND(bugprone-use-after-move)

TEST(Ownership, AViewKeepsATemporaryCollectionAlive) {
  Collection items = two_items();
  const auto owner = std::make_shared<Collection>(items);
  CollectionView view = CollectionView(Collection(items.arrays(), owner)).slice(1, 1);
  EXPECT_EQ(owner.use_count(), 2);
  EXPECT_EQ(view.collection().vocabulary()[view[0].terms[0]], "fox");
  view = items;
  EXPECT_EQ(owner.use_count(), 1);
}

}  // namespace
}  // namespace graphcode
