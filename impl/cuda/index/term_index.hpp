// For each term, the entries that have it. An entry is an item, or a group of items. The index of
// edges has the same form, with a hash of each edge for a term.
//
// The entries are cut into tiles, which a block of a batch counts one at a time, and the tiles into
// segments, one for each block of a single query.
#pragma once

#include "core/impacts.hpp"
#include "impl/cuda/index/groups.hpp"
#include "impl/cuda/index/rows.hpp"
#include "impl/cuda/index/work_bounds.hpp"
#include "impl/cuda/support/memory.hpp"

namespace graphcode {
namespace cuda {

enum class Storage : std::uint8_t {
  rare,        ///< A few entry numbers, or none. A table by segment would be larger than they are.
  list,        ///< Postings, ordered by segment, with a table of where each segment's start.
  bitmap,      ///< Entry i is bit i % 32 of word i / 32. With impacts, it is byte i of a column.
  everywhere,  ///< Every entry has it, with an impact of 1 if any, so nothing is stored.
};

struct alignas(8) TermPlace {
  std::uint32_t count;  ///< The entries that have the term.
  std::uint32_t begin;  ///< Its place in `rare`, or the number of its list or bitmap.
};

/// The words of a tile that each thread of a batch takes. A word has 32 entries, or 16 with
/// impacts.
constexpr unsigned own_words = 2;

/// An entry's number in its tile, with the bits in the order that gives the address of its counter
/// in a batch (see ByteCounters): its lowest 3 bits come above the other 12.
struct Posting {
  static constexpr std::uint32_t range = 1U << 15U;

  GRAPHCODE_HOST_DEVICE static constexpr std::uint32_t of(std::uint32_t entry) {
    return entry % 8 << 12U | entry / 8;
  }
  GRAPHCODE_HOST_DEVICE static constexpr std::uint32_t entry(std::uint32_t posting) {
    return posting % (1U << 12U) * 8 | posting >> 12U;
  }
  /// In an index with impacts, it is the address of a sum of 16 bits (see Sums).
  GRAPHCODE_HOST_DEVICE static constexpr std::uint32_t of_sum(std::uint32_t entry) {
    constexpr std::uint32_t rows = 2 * own_words;
    return entry / 8 % rows * (range / 2 / rows) + entry / 8 / rows * 8 + entry % 8;
  }
};

/// The terms that stand for edges in an index of edges. Different edges may share one.
struct EdgeBuckets {
  std::uint32_t count;
  bool by_type;

  GRAPHCODE_HOST_DEVICE TermId of(const TermId* terms, const Edge& edge) const {
    std::uint64_t mixed =
        (std::uint64_t{terms[edge.from]} << 32U | terms[edge.to]) * 0x9E3779B97F4A7C15U;
    mixed = ((mixed ^ mixed >> 32U) + (by_type ? edge.type : 0)) * 0xD6E8FEB86659FD93U;
    return static_cast<TermId>((mixed >> 32U) * count >> 32U);
  }
};

/// The sizes of an index, and where its arrays are.
struct TermIndex {
  static constexpr std::uint32_t most_tile_entries = 32768;
  static constexpr std::uint32_t most_weighted_tile_entries = most_tile_entries / 2;
  static constexpr std::uint32_t most_segment_entries = 8192;
  /// A segment's part of a bitmap is a whole number of 16-byte loads.
  static constexpr std::uint32_t segment_step = 128;
  /// The postings that one 16-byte load reads.
  static constexpr std::uint32_t pack = 8;
  static_assert(most_tile_entries == Posting::range, "a posting names any entry of a tile");

  std::uint32_t entries;
  std::uint32_t segment_entries;
  std::uint32_t segments;
  std::uint32_t segments_per_tile;
  std::uint32_t tiles;
  std::uint32_t most_rare;
  std::uint32_t least_bitmap;
  std::uint32_t everywhere;  ///< The count of the terms that are not stored.
  TermPlace* places;         ///< By term.
  std::uint32_t* rare;
  std::uint32_t* list_starts;  ///< For each list, `segments` + 1 places in `postings`.
  std::uint16_t* postings;     ///< See Posting.
  std::uint32_t* bitmaps;
  Impact* rare_impacts;  ///< Beside `rare` and `postings`, in an index that has impacts.
  Impact* posting_impacts;

  GRAPHCODE_HOST_DEVICE Storage storage_of(TermPlace place) const {
    if (place.count == everywhere) return Storage::everywhere;
    if (place.count <= most_rare) return Storage::rare;
    return place.count < least_bitmap ? Storage::list : Storage::bitmap;
  }
  GRAPHCODE_HOST_DEVICE std::uint32_t tile_entries() const {
    return segment_entries * segments_per_tile;
  }
  GRAPHCODE_HOST_DEVICE std::uint32_t bitmap_words() const {
    return segment_entries / 32 * segments;
  }
  GRAPHCODE_HOST_DEVICE std::uint32_t* starts_of(std::uint32_t list) const {
    return list_starts + std::size_t{list} * (segments + 1);
  }
  GRAPHCODE_HOST_DEVICE std::uint32_t* bitmap(std::uint32_t number) const {
    return bitmaps + std::size_t{number} * bitmap_words();
  }
};

/// The items that a block rescores at once.
constexpr std::uint32_t most_candidates = 768;

/// It has no entries if there are no groups.
struct GroupIndex : TermIndex {
  const Group* groups;
  std::uint32_t ungrouped;
};

/// What the kernels search.
struct TopView {
  ItemRows rows;
  TermIndex by_item;
  GroupIndex by_group;
  WorkBounds bounds;  ///< For the host.
};

/// What an index is built from. The arrays are on the GPU, and the rest is on the host.
struct IndexSource {
  const RowHeader* headers;  ///< Where each item's terms are, unless there are `groups`.
  const TermId* terms;       ///< `no_term` is passed over.
  std::uint32_t items;
  std::uint64_t term_count;
  std::size_t vocabulary;
  Span<const Group> groups = {};
  const Impact* impacts = nullptr;  ///< Beside `terms`.
  const Impacts* all_impacts = nullptr;
  std::uint32_t most_rare = 8;  ///< An index of many segments raises it.
};

/// An index in one block of bytes, which works at any address.
class TermIndexBlock {
 public:
  /// Builds the index of the groups, or of the items if there are none, in `memory` on the GPU.
  /// `segment_entries` is a multiple of TermIndex::segment_step, and at most `most_tile_entries`.
  void build(const IndexSource& source, std::uint32_t segment_entries,
             std::uint32_t most_tile_entries, DeviceBuffer<Byte>& memory);
  /// The same with one segment in each tile, which is all that a batch needs.
  void build(const IndexSource& source, std::uint32_t most_tile_entries,
             DeviceBuffer<Byte>& memory);

  std::size_t bytes() const { return sections_.bytes(); }
  TermIndex at(const Byte* address) const;
  GroupIndex with_groups_at(const Byte* address, std::uint32_t ungrouped) const;
  /// The terms with a bitmap that the mean entry has.
  double mean_bitmaps() const { return mean_bitmaps_; }

 private:
  void cut(const IndexSource& source, std::uint32_t segment_entries,
           std::uint32_t most_tile_entries);
  /// Fills in `places`, and returns where each list starts in the postings.
  std::vector<std::uint32_t> place_terms(const IndexSource& source,
                                         const std::vector<std::uint32_t>& counts,
                                         std::vector<TermPlace>& places);

  TermIndex sizes_{};
  double mean_bitmaps_ = 0;
  Sections sections_;
  std::size_t places_at_ = 0;
  std::size_t rare_at_ = 0;
  std::size_t list_starts_at_ = 0;
  std::size_t postings_at_ = 0;
  std::size_t bitmaps_at_ = 0;
  std::size_t rare_impacts_at_ = 0;
  std::size_t posting_impacts_at_ = 0;
  std::size_t groups_at_ = 0;
};

/// The size that cuts `entries` into `pieces`, or into more if it would pass `most`.
std::uint32_t segment_size(std::size_t entries, std::size_t pieces, std::uint32_t most);

IndexSource terms_of_items(const ItemRows& rows, CollectionView items);

}  // namespace cuda
}  // namespace graphcode
