#include "gcsim/console.hpp"

#include <istream>
#include <ostream>

#include "gcsim/protocol.hpp"
#include "io/atomic_file.hpp"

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
  for (const Hit& hit : answer.hits) {
    file.write(hit_as_csv(hit.index, metrics_of(hit.score, answer.query)));
  }
  file.commit();
}

}  // namespace

void run_console(Searcher& searcher, std::istream& in, std::ostream& out) {
  while (out << prompt << '\n' << std::flush) {
    const Request request = read_request(in);
    if (request.kind == Request::Kind::quit) return;
    if (request.kind != Request::Kind::query) {
      out << invalid_query << '\n';
    } else if (const std::optional<Answer> answer = searcher.rank(request.item)) {
      write_output(*answer);
    } else {
      out << "GC not found.\n";
    }
  }
}

}  // namespace graphcode::gcsim
