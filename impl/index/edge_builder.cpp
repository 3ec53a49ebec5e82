// Postings are first dealt into groups of neighbouring buckets, few enough that every group's
// write position stays in cache. Each group is then small enough to be radix sorted in cache.
#include "impl/index/edge_builder.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "core/arithmetic.hpp"

namespace graphcode::index {
namespace {

constexpr std::uint32_t none = 0xFFFFFFFF;
constexpr std::uint32_t postings_per_bucket = 8;
constexpr unsigned digit_bits = 11;
constexpr std::uint32_t digits = 1U << digit_bits;
constexpr std::uint32_t group_buckets = digits;

// A frequent term is in a quarter of the items, so a tile has at most 4 × 4,096 of them.
constexpr std::uint32_t pair_of(std::uint32_t from, std::uint32_t to) { return from << 16U | to; }

/// Postings, each with its bucket's place in its group.
struct Run {
  EdgePosting* postings;
  std::uint16_t* buckets;
};

/// One stable pass of a radix sort. Returns where each digit's run ends.
template <typename Digit>
std::array<std::uint32_t, digits> deal(Run from, Run to, std::uint32_t size, Digit digit) {
  std::array<std::uint32_t, digits> next{};
  for (std::uint32_t i = 0; i < size; ++i) ++next[digit(from, i)];
  std::uint32_t start = 0;
  for (std::uint32_t& count : next) start += std::exchange(count, start);
  for (std::uint32_t i = 0; i < size; ++i) {
    const std::uint32_t place = next[digit(from, i)]++;
    to.postings[place] = from.postings[i];
    to.buckets[place] = from.buckets[i];
  }
  return next;
}

/// Sorts a group by bucket and target; its items ascend already. Returns where each bucket ends.
std::array<std::uint32_t, digits> sort_group(Run group, Run spare, std::uint32_t size,
                                             TermId largest_term) {
  Run from = group;
  Run to = spare;
  for (unsigned shift = 0; shift < bits_for(largest_term); shift += digit_bits) {
    deal(from, to, size, [shift](Run run, std::uint32_t i) {
      return (target_of(run.postings[i]) >> shift) % digits;
    });
    std::swap(from, to);
  }
  const auto ends = deal(from, to, size, [](Run run, std::uint32_t i) { return run.buckets[i]; });
  if (to.postings != group.postings) std::copy_n(to.postings, size, group.postings);
  return ends;
}

}  // namespace

template <typename Visit>
void EdgeBuilder::each_edge(Visit visit) const {
  std::vector<End> ends(max_item_terms);
  const std::uint32_t* row = terms_.rows();
  for (std::uint32_t i = 0; i < items_.size(); ++i) {
    const Item item = items_[i];
    for (std::size_t place = 0; place < item.terms.size(); ++place, ++row) {
      ends[place] = {item.terms[place], *row, frequent_of_row_[*row]};
    }
    for (const Edge& edge : item.edges) visit(i, ends[edge.from], ends[edge.to], edge.type);
  }
}

/// Calls `on_posting(bucket, posting)` and `on_cell(place, type)` for all that the tile stores.
template <typename OnPosting, typename OnCell>
void EdgeBuilder::each_entry(OnPosting on_posting, OnCell on_cell) const {
  const std::uint32_t buckets = bucket_count_;
  each_edge([&](std::uint32_t item, const End& from, const End& to, Cell type) {
    if ((from.frequent | to.frequent) != none) {
      const auto column = column_of_pair_[pairs_.number_of(pair_of(from.frequent, to.frequent))];
      if (column != none) return on_cell(column * padded_items_ + item, type);
    }
    on_posting(bucket_of(from.row, to.term, buckets), edge_posting(to.term, item, type));
  });
  for (std::uint32_t column = 0; column < columns_.size(); ++column) {
    const std::uint32_t from_row = frequent_rows_[columns_[column] >> 16U];
    const TermId to = terms_.terms().key(frequent_rows_[columns_[column] & 0xFFFFU]);
    on_posting(bucket_of(from_row, to, buckets), edge_posting(to, no_item, column));
  }
}

EdgeBuilder::EdgeBuilder(CollectionView items, const TermBuilder& terms)
    : items_(items),
      terms_(terms),
      padded_items_(round_up<std::size_t>(items.size(), item_padding)),
      frequent_of_row_(terms.terms().size(), none),
      posting_count_(static_cast<std::uint32_t>(items.edge_count())) {
  const auto item_count = static_cast<std::uint32_t>(items.size());
  for (std::uint32_t row = 0; row < terms.terms().size(); ++row) {
    largest_term_ = std::max(largest_term_, terms.terms().key(row));
    if (!edge_has_column(terms.terms().count(row), item_count)) continue;
    frequent_of_row_[row] = static_cast<std::uint32_t>(frequent_rows_.size());
    frequent_rows_.push_back(row);
  }
  each_edge([this](std::uint32_t, const End& from, const End& to, Cell) {
    if ((from.frequent | to.frequent) != none) pairs_.add(pair_of(from.frequent, to.frequent));
  });
  column_of_pair_.assign(pairs_.size(), none);
  for (std::uint32_t pair = 0; pair < pairs_.size(); ++pair) {
    if (!edge_has_column(pairs_.count(pair), item_count)) continue;
    column_of_pair_[pair] = static_cast<std::uint32_t>(columns_.size());
    columns_.push_back(pairs_.key(pair));
    posting_count_ -= pairs_.count(pair) - 1;
  }
  bucket_count_ = std::max({1U, terms.terms().size(), posting_count_ / postings_per_bucket});
}

void EdgeBuilder::write(std::uint32_t* bucket_starts, EdgePosting* postings, Cell* columns) const {
  std::vector<std::uint32_t> starts(divide_up(bucket_count_, group_buckets) + 1);
  each_entry([&](std::uint32_t bucket, EdgePosting) { ++starts[bucket / group_buckets + 1]; },
             [](std::size_t, Cell) {});
  const std::uint32_t largest_group = *std::max_element(starts.begin(), starts.end());
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  const PageArray<std::uint16_t> buckets(posting_count_);
  std::vector<std::uint32_t> next = starts;
  each_entry(
      [&](std::uint32_t bucket, EdgePosting posting) {
        const std::uint32_t place = next[bucket / group_buckets]++;
        postings[place] = posting;
        buckets[place] = static_cast<std::uint16_t>(bucket % group_buckets);
      },
      [columns](std::size_t place, Cell type) { columns[place] = type; });

  std::vector<EdgePosting> spare_postings(largest_group);
  std::vector<std::uint16_t> spare_buckets(largest_group);
  bucket_starts[0] = 0;
  for (std::uint32_t group = 0; group + 1 < starts.size(); ++group) {
    const std::uint32_t start = starts[group];
    const auto ends = sort_group({postings + start, buckets.data() + start},
                                 {spare_postings.data(), spare_buckets.data()},
                                 starts[group + 1] - start, largest_term_);
    const std::uint32_t first = group * group_buckets;
    for (std::uint32_t i = 0; i < std::min(group_buckets, bucket_count_ - first); ++i) {
      bucket_starts[first + i + 1] = start + ends[i];
    }
  }
}

}  // namespace graphcode::index
