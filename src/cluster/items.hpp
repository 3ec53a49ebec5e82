// Moving items from the ranks that loaded them. All ranks must have the same term ids.
#pragma once

#include <functional>
#include <vector>

#include "cluster/message.hpp"
#include "cluster/split.hpp"
#include "graphcode/collection.hpp"

namespace graphcode::cluster {

struct NamedItem {
  Span<const char> name;
  Item item;
};

/// A copy of `count` items, with the vocabulary of `like`. `item` is called from many threads.
Collection assemble(std::size_t count, const std::function<NamedItem(std::size_t)>& item,
                    const Collection& like);

/// Writes those of `wanted` that `part` has. Its first item has the index `first` in the whole.
void write_held_items(Writer& out, const Collection& part, std::size_t first,
                      Span<const ItemIndex> wanted);

/// The items of `wanted`, borrowed from what write_held_items() wrote on each rank.
std::vector<NamedItem> read_items(std::vector<Reader> from_ranks, Split loaded,
                                  Span<const ItemIndex> wanted);

/// Called by all ranks with their parts: this rank's equal share of the first `count` items, as
/// loaded unless `order` lists them.
Collection deal_items(Link& link, const Collection& part, Split loaded, std::size_t count,
                      Span<const ItemIndex> order);

}  // namespace graphcode::cluster
