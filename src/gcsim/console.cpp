#include "gcsim/console.hpp"

#include <istream>
#include <ostream>

#include "gcsim/protocol.hpp"
#include "io/atomic_file.hpp"
#include "io/score_text.hpp"

namespace graphcode::gcsim {
namespace {

Request read_request(std::istream& in) {
  std::string line;
  for (char c = 0; in.get(c) && c != '\n';) {
    if (line.size() <= max_request_bytes) line += c;
  }
  return !in && line.empty() ? Request{Request::Kind::quit, {}} : parse_request(line);
}

void write_output(const Answer& answer) {
  AtomicFile file("output.csv");
  const Ranking ranking = answer.ranking();
  RowWriter rows([&](std::string_view text) {
    file.write(text);
    return true;
  });
  rows.write(ranking.size(), [&](std::size_t first, std::size_t last, std::string& text) {
    ScoreText ending([&](Score score) { return csv_hit_end(metrics_of(score, answer.query)); });
    for (std::size_t rank = first; rank < last; ++rank)
      text.append(std::to_string(ranking[rank].index)).append(ending.of(ranking[rank].score));
  });
  file.commit();
}

}  // namespace

void run_console(Service& service, std::istream& in, std::ostream& out) {
  while (out << prompt << '\n' << std::flush) {
    const Request request = read_request(in);
    if (request.kind == Request::Kind::quit) return;
    if (request.kind != Request::Kind::query) {
      out << invalid_query << '\n';
    } else if (const std::optional<Answer> answer = service.rank(request.item)) {
      write_output(*answer);
    } else {
      out << "GC not found.\n";
    }
  }
}

}  // namespace graphcode::gcsim
