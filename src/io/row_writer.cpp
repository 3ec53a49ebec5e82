#include "io/row_writer.hpp"

#include <algorithm>
#include <future>

#include "core/arithmetic.hpp"
#include "core/parallel.hpp"

namespace graphcode {

bool RowWriter::write(std::size_t rows, const Format& format, std::size_t chunk_rows) {
  // Eight threads format faster than one can write.
  constexpr std::size_t most_chunks_ahead = 8;
  const std::size_t chunks = divide_up(rows, chunk_rows);
  const auto ahead = std::min<std::size_t>({chunks, usable_cores(), most_chunks_ahead});
  const auto policy = ahead == 1 ? std::launch::deferred : std::launch::async;
  texts_.resize(std::max(texts_.size(), ahead));
  std::vector<std::future<std::string>> formatted(ahead);
  const auto start = [&](std::size_t chunk) {
    const std::size_t first = chunk * chunk_rows;
    const auto fill = [&format, first,
                       last = std::min(rows, first + chunk_rows)](std::string text) {
      text.clear();
      format(first, last, text);
      return text;
    };
    formatted[chunk % ahead] = std::async(policy, fill, std::move(texts_[chunk % ahead]));
  };
  for (std::size_t chunk = 0; chunk < ahead; ++chunk) start(chunk);
  for (std::size_t chunk = 0; chunk < chunks; ++chunk) {
    texts_[chunk % ahead] = formatted[chunk % ahead].get();
    if (!write_(texts_[chunk % ahead])) return false;
    if (chunk + ahead < chunks) start(chunk + ahead);
  }
  return true;
}

StringStorage escape_all(const StringTable& strings, std::string (*escape)(std::string_view)) {
  constexpr std::size_t grain = 16384;
  StringStorage escaped{Offsets(strings.size()), {}};
  std::vector<std::string> pieces(divide_up(strings.size(), grain));
  parallel_ranges(strings.size(), grain, [&](std::size_t first, std::size_t last) {
    std::string piece;
    for (std::size_t i = first; i < last; ++i) {
      const std::string text = escape(text_at(strings, i));
      escaped.offsets.set_size(i, text.size());
      piece += text;
    }
    pieces[first / grain] = std::move(piece);
  });
  escaped.allocate();
  parallel_ranges(strings.size(), grain, [&](std::size_t first, std::size_t /*last*/) {
    escaped.set(first, pieces[first / grain]);
  });
  return escaped;
}

}  // namespace graphcode
