#include "graphcode/ranking.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "core/arithmetic.hpp"

namespace graphcode {
namespace {

constexpr std::size_t bytes_per_hit = sizeof(Score) + sizeof(std::uint32_t);
// Keeps the entries on a boundary that suits wide writes over PCIe.
constexpr std::size_t capacity_step = 32;

}  // namespace

std::vector<Hit> Ranking::hits() const {
  std::vector<Hit> all(size_);
  for (std::size_t rank = 0; rank < size_; ++rank) all[rank] = (*this)[rank];
  return all;
}

std::shared_ptr<void> allocate_on_heap(std::size_t bytes) {
  return {::operator new(bytes), [](void* memory) { ::operator delete(memory); }};
}

Rankings& Rankings::operator=(Rankings&& other) noexcept {
  memory_ = std::exchange(other.memory_, nullptr);
  allocator_ = std::exchange(other.allocator_, nullptr);
  capacity_ = std::exchange(other.capacity_, 0);
  length_ = std::exchange(other.length_, 0);
  scores_ = std::exchange(other.scores_, nullptr);
  entries_ = std::exchange(other.entries_, nullptr);
  index_bits_ = std::exchange(other.index_bits_, {});
  return *this;
}

void Rankings::reset(std::size_t queries, std::size_t length, HostAllocator allocator) {
  const std::size_t needed = round_up(std::max<std::size_t>(queries * length, 1), capacity_step);
  if (needed > capacity_ || allocator != allocator_) {
    *this = Rankings();
    memory_ = allocator(needed * bytes_per_hit);
    allocator_ = allocator;
    capacity_ = needed;
    scores_ = static_cast<Score*>(memory_.get());
    entries_ = reinterpret_cast<std::uint32_t*>(scores_ + capacity_);
  }
  length_ = length;
  index_bits_.assign(queries, 0);
}

void Rankings::poison() {
  if (!memory_) return;
  // Entries of 0 stay readable in the coded form, and no item can have this score.
  std::fill_n(scores_, capacity_, ~Score{0});
  std::fill_n(entries_, capacity_, 0);
}

void Rankings::assign(std::size_t query, Span<const Hit> hits) {
  if (hits.size() < length_) throw std::logic_error("a ranking has fewer hits than its length");
  index_bits_[query] = 0;
  std::uint32_t* const indices = entries(query);
  Score* const values = scores(query);
  for (std::size_t rank = 0; rank < length_; ++rank) {
    indices[rank] = hits[rank].index;
    values[rank] = hits[rank].score;
  }
}

void keep_best(std::vector<Hit>& hits, std::size_t top) {
  if (top >= hits.size()) {
    std::sort(hits.begin(), hits.end(), RanksBefore());
    return;
  }
  const auto end = hits.begin() + static_cast<std::ptrdiff_t>(top);
  std::partial_sort(hits.begin(), end, hits.end(), RanksBefore());
  hits.resize(top);
}

}  // namespace graphcode
