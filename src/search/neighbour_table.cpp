#include "search/neighbour_table.hpp"

#include <array>
#include <charconv>

#include "core/arithmetic.hpp"
#include "core/parallel.hpp"
#include "io/csv.hpp"

namespace graphcode::search {
namespace {

/// Appends a comma before each number, and `end` after the last.
template <typename... Numbers>
void append_numbers(std::string& text, char end, Numbers... numbers) {
  constexpr std::size_t digits = 20;
  std::array<char, sizeof...(numbers) * (digits + 1) + 1> buffer{};
  char* next = buffer.data();
  for (const auto number : {numbers...}) {
    *next++ = ',';
    next = std::to_chars(next, next + digits, number).ptr;
  }
  *next++ = end;
  text.append(buffer.data(), static_cast<std::size_t>(next - buffer.data()));
}

}  // namespace

NeighbourTable::NeighbourTable(AtomicFile& file, const StringTable& names, std::size_t neighbours)
    : file_(file), neighbours_(neighbours) {
  field_starts_.reserve(names.size() + 1);
  for (std::size_t i = 0; i < names.size(); ++i) {
    fields_ += csv_field({names.view(i).data(), names.view(i).size()});
    field_starts_.push_back(fields_.size());
  }
  file_.write("query,rank,name,terms,edges,types\n");
}

void NeighbourTable::format(std::size_t item, const Ranking& ranking, std::string& text) const {
  // The names lie anywhere in memory, so all are asked for before the first is needed.
  for (std::size_t place = 0; place < ranking.size(); ++place) {
    __builtin_prefetch(field(ranking[place].index).data());
  }
  // An item is left out by its index: it need not rank first, since an earlier one may tie.
  for (std::size_t place = 0, rank = 0; place < ranking.size() && rank < neighbours_; ++place) {
    const Hit hit = ranking[place];
    if (hit.index == item) continue;
    text += field(item);
    append_numbers(text, ',', ++rank);
    text += field(hit.index);
    append_numbers(text, '\n', terms_of(hit.score), edges_of(hit.score), types_of(hit.score));
  }
}

void NeighbourTable::add(std::size_t first, const Rankings& rankings) {
  constexpr std::size_t rows_per_task = 16384;
  const std::size_t grain = rows_per_task / (rankings.length() + 1) + 1;
  texts_.resize(divide_up(rankings.size(), grain));
  parallel_ranges(rankings.size(), grain, [&](std::size_t from, std::size_t to) {
    std::string text = std::move(texts_[from / grain]);  // Neighbours in texts_ share a cache line.
    text.clear();
    for (std::size_t i = from; i < to; ++i) format(first + i, rankings[i], text);
    texts_[from / grain] = std::move(text);
  });
  for (const std::string& text : texts_) file_.write(text);
}

}  // namespace graphcode::search
