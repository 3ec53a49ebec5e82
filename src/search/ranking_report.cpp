#include "search/ranking_report.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <iomanip>
#include <sstream>
#include <utility>

#include "core/printable.hpp"
#include "graphcode/ranking.hpp"
#include "io/csv.hpp"
#include "search/explanation.hpp"

namespace graphcode::search {
namespace {

/// Formats a score's three counts and three ratios. Neighbours in a ranking mostly tie, so the
/// last text is kept.
class ScoreText {
 public:
  ScoreText(const char* format, const Query& query) : format_(format), query_(query) {}

  const char* of(Score score) {
    if (std::exchange(score_, score) != score) {
      const Metrics ratios = metrics_of(score, query_);
      std::snprintf(text_.data(), text_.size(), format_, terms_of(score), edges_of(score),
                    types_of(score), ratios.m_f, ratios.m_fr, ratios.m_rt);
    }
    return text_.data();
  }

 private:
  const char* format_;
  const Query& query_;
  Score score_ = ~Score{0};
  std::array<char, 192> text_{};
};

template <typename T, typename Spell>
std::string joined(const std::vector<T>& values, const char* separator, Spell spell) {
  std::string text;
  for (const T& value : values) {
    if (&value != values.data()) text += separator;
    text += spell(value);
  }
  return text;
}

/// Terms may hold anything, so one that could be misread in a list is quoted.
std::string listed_term(const RankingReport& report, TermId term) {
  const std::string text = report.collection.vocabulary()[term];
  const bool plain = !text.empty() && text.find_first_of(" ,\">()") == std::string::npos;
  return plain ? printable(text) : json_text(text);
}

struct Listed {
  std::string terms;
  std::string edges;
};

Listed list_shared(const RankingReport& report, ItemIndex item) {
  const Explanation shared = explain(report.query, report.collection[item]);
  const auto spell_edge = [&](const SharedEdge& edge) {
    return listed_term(report, edge.from) + " -> " + listed_term(report, edge.to) + " (" +
           std::to_string(edge.query_type) +
           (edge.query_type == edge.item_type ? "" : " vs " + std::to_string(edge.item_type)) + ")";
  };
  return {joined(shared.terms, ", ", [&](TermId term) { return listed_term(report, term); }),
          joined(shared.edges, ", ", spell_edge)};
}

void print_shared_as_json(const RankingReport& report, ItemIndex item, std::ostream& out) {
  const Explanation shared = explain(report.query, report.collection[item]);
  const auto spell_term = [&](TermId term) {
    return json_text(report.collection.vocabulary()[term]);
  };
  const auto spell_edge = [&](const SharedEdge& edge) {
    return R"({"from": )" + spell_term(edge.from) + R"(, "to": )" + spell_term(edge.to) +
           R"(, "query_type": )" + std::to_string(edge.query_type) + R"(, "item_type": )" +
           std::to_string(edge.item_type) + "}";
  };
  out << R"(, "shared_terms": [)" << joined(shared.terms, ", ", spell_term)
      << R"(], "shared_edges": [)" << joined(shared.edges, ", ", spell_edge) << ']';
}

}  // namespace

std::string json_text(std::string_view text) {
  std::ostringstream json;
  json << std::quoted(printable(text));
  return json.str();
}

void print_table(const RankingReport& report, std::ostream& out) {
  ScoreText numbers("%7u%9u%9u%8.4f%8.4f%8.4f", report.query);
  const int width = std::max(4, static_cast<int>(std::to_string(report.ranking.size()).size()));
  const std::string indent(static_cast<std::size_t>(width) + 2, ' ');
  out << std::setw(width) << "rank"
      << "  terms    edges    types     m_f    m_fr    m_rt  name\n";
  for (std::size_t rank = 0; rank < report.ranking.size() && out; ++rank) {
    const Hit hit = report.ranking[rank];
    out << std::setw(width) << rank + 1 << numbers.of(hit.score) << "  "
        << printable(report.collection.names()[hit.index]) << '\n';
    if (!report.explain) continue;
    const Listed shared = list_shared(report, hit.index);
    if (!shared.terms.empty()) out << indent << "terms: " << shared.terms << '\n';
    if (!shared.edges.empty()) out << indent << "edges: " << shared.edges << '\n';
  }
}

void print_csv(const RankingReport& report, std::ostream& out) {
  ScoreText numbers("%u,%u,%u,%.9g,%.9g,%.9g", report.query);
  out << "rank,name,terms,edges,types,m_f,m_fr,m_rt"
      << (report.explain ? ",shared_terms,shared_edges\n" : "\n");
  for (std::size_t rank = 0; rank < report.ranking.size() && out; ++rank) {
    const Hit hit = report.ranking[rank];
    out << rank + 1 << ',' << csv_field(report.collection.names()[hit.index]) << ','
        << numbers.of(hit.score);
    if (report.explain) {
      const Listed shared = list_shared(report, hit.index);
      out << ',' << csv_field(shared.terms) << ',' << csv_field(shared.edges);
    }
    out << '\n';
  }
}

void print_json(const RankingReport& report, std::ostream& out) {
  ScoreText numbers(
      R"("terms": %u, "edges": %u, "types": %u, "m_f": %.9g, "m_fr": %.9g, "m_rt": %.9g)",
      report.query);
  out << "{\n  \"query\": {\"name\": " << json_text(report.query_name)
      << ", \"terms\": " << report.query.total_terms << ", \"edges\": " << report.query.total_edges
      << "},\n  \"variant\": " << json_text(report.variant) << ",\n  \"hits\": [";
  for (std::size_t rank = 0; rank < report.ranking.size() && out; ++rank) {
    const Hit hit = report.ranking[rank];
    out << (rank == 0 ? "\n" : ",\n") << R"(    {"rank": )" << rank + 1 << R"(, "index": )"
        << hit.index << R"(, "name": )" << json_text(report.collection.names()[hit.index]) << ", "
        << numbers.of(hit.score);
    if (report.explain) print_shared_as_json(report, hit.index, out);
    out << '}';
  }
  out << "\n  ]\n}\n";
}

}  // namespace graphcode::search
