#include "search/neighbours.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <future>

#include "core/parallel.hpp"

namespace graphcode::search {
namespace {

constexpr std::size_t most_queries = 32768;
constexpr std::size_t most_hits = std::size_t{1} << 20U;
constexpr std::uint64_t most_entries = std::uint64_t{16} << 20U;
constexpr std::chrono::milliseconds short_batch{250};

CollectionView next_batch(CollectionView queries, std::size_t first, std::size_t size) {
  CollectionView batch = queries.slice(first, std::min(size, queries.size() - first));
  while (batch.size() > 1 && batch.term_count() + batch.edge_count() > most_entries) {
    batch = batch.slice(0, batch.size() / 2);
  }
  return batch;
}

}  // namespace

void search_each(Variant& variant, CollectionView queries, std::size_t top, const RankingSink& sink,
                 const ProgressCallback& progress) {
  const std::size_t length = std::clamp<std::size_t>(queries.collection().size(), 1, top);
  const std::size_t largest = std::clamp<std::size_t>(most_hits / length, 1, most_queries);
  std::vector<Query> batch;
  std::array<Rankings, 2> buffers;
  std::future<void> writing;  // Declared last, so that an exception waits for it first.
  // Batches grow for as long as they are quick, so that progress shows with any variant.
  for (std::size_t first = 0, size = 1, turn = 0; first < queries.size(); ++turn) {
    const auto start = std::chrono::steady_clock::now();
    const CollectionView items = next_batch(queries, first, size);
    batch.resize(items.size());
    parallel_ranges(items.size(), 2048, [&](std::size_t from, std::size_t to) {
      for (std::size_t i = from; i < to; ++i) batch[i] = make_query(items[i]);
    });
    Rankings& rankings = buffers[turn % 2];
    variant.search(batch, top, rankings, nullptr);
    if (std::chrono::steady_clock::now() - start < short_batch) size = std::min(2 * size, largest);

    if (writing.valid()) writing.get();
    writing = std::async(std::launch::async, [&sink, &rankings, first] { sink(first, rankings); });
    first += items.size();
    if (progress) progress(first, queries.size());
  }
  if (writing.valid()) writing.get();
}

}  // namespace graphcode::search
