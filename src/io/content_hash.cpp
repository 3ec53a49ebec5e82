// The hash covers the text of terms, since their ids depend on what else was loaded.
#include "io/content_hash.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <atomic>

#include "core/parallel.hpp"
#include "graphcode/dataset.hpp"

namespace graphcode {
namespace {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && sizeof(Edge) == 6,
              "hashes and packs take the arrays as they lie in memory");

template <typename T>
std::uint64_t hash_of(Span<const T> values, std::uint64_t seed) {
  return XXH64(values.data(), values.size_bytes(), seed);
}

std::vector<std::uint64_t> hash_each(const StringTable& words) {
  std::vector<std::uint64_t> hashes(words.size());
  parallel_ranges(words.size(), 16384, [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) hashes[i] = hash_of(words.view(i), 0);
  });
  return hashes;
}

}  // namespace

std::uint64_t content_hash_share(CollectionView items, std::size_t first) {
  if (items.size() == 0) return 0;
  const std::vector<std::uint64_t> word_hashes = hash_each(items.collection().vocabulary());
  std::atomic<std::uint64_t> total{0};
  parallel_ranges(items.size(), 256, [&](std::size_t begin, std::size_t end) {
    std::vector<std::uint64_t> terms;
    std::uint64_t sum = 0;
    for (std::size_t i = begin; i < end; ++i) {
      const Item item = items[i];
      terms.clear();
      for (const TermId term : item.terms) terms.push_back(word_hashes[term]);
      std::uint64_t hash = hash_of(items.collection().names().view(items.first() + i), first + i);
      hash = hash_of<std::uint64_t>(terms, hash);
      hash = hash_of(item.node_types, hash);
      sum += hash_of(item.edges, hash);
    }
    total += sum;
  });
  return total;
}

std::string format_hash(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

std::string content_hash(CollectionView items) { return format_hash(content_hash_share(items, 0)); }

}  // namespace graphcode
