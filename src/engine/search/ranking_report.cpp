#include "search/ranking_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <vector>

#include "core/edge_types.hpp"
#include "core/order_text.hpp"
#include "core/printable.hpp"
#include "graphcode/dataset.hpp"
#include "io/mapped_file.hpp"
#include "io/output_text.hpp"
#include "search/explanation.hpp"
#include "search/wrapped_list.hpp"

namespace graphcode::search {
namespace {

struct Row {
  std::size_t rank;  ///< From 1.
  ItemIndex index;
  std::string_view name;
  std::string_view numbers;
  std::uint32_t score;  ///< Of the order `weighted`.
};

/// Prints `head` and what `spell` makes of each hit. `numbers` formats the counts and the ratios.
template <typename Spell>
void print_rows(const RankingReport& report, std::ostream& out, const std::string& head,
                const char* numbers, Spell spell) {
  const auto format = [&](std::size_t first, std::size_t last, std::string& text) {
    ScoreText score_text([&](Score score) {
      const Metrics ratios = metrics_of(score, report.query);
      return fmt::format(fmt::runtime(numbers), terms_of(score), edges_of(score), types_of(score),
                         ratios.m_f, ratios.m_fr, ratios.m_rt);
    });
    std::vector<Hit> hits;
    for (std::size_t rank = first; rank < last; ++rank) hits.push_back(report.ranking[rank]);
    const std::vector<std::uint32_t> scores =
        report.weigher == nullptr
            ? std::vector<std::uint32_t>(hits.size())
            : report.weigher->weighted_scores(report.query, hits, report.rank_by);
    for (std::size_t rank = first; rank < last; ++rank) {
      const Hit hit = hits[rank - first];
      text += spell(Row{rank + 1, hit.index, text_at(report.collection.names(), hit.index),
                        score_text.of(hit.score), scores[rank - first]});
    }
  };
  const auto print = [&](std::string_view text) {
    check_unchanged(report.collection);
    return static_cast<bool>(out << text);
  };
  print(head);
  // An explained row can list every edge of the query.
  const std::size_t row_weight = report.explain ? 1 + report.query.edges.size() : 1;
  RowWriter(print).write(report.ranking.size(), format,
                         RowWriter::typical_chunk_rows / row_weight + 1);
}

/// Terms may hold anything, so one that could be misread in a list is quoted.
std::string listed_term(std::string_view term) {
  const auto is_misleading = [](unsigned char c) {
    return c <= ' ' || std::string_view(",\">()").find(static_cast<char>(c)) != std::string::npos;
  };
  const bool is_plain = !term.empty() && std::none_of(term.begin(), term.end(), is_misleading);
  return is_plain ? printable(term) : json_text(term);
}

struct SpelledEdge {
  std::string from;
  std::string to;
  std::string query_type;
  std::string item_type;
};

std::string listed_edge(const SpelledEdge& edge) {
  if (edge.query_type == edge.item_type)
    return fmt::format("{} -> {} ({})", edge.from, edge.to, edge.query_type);
  return fmt::format("{} -> {} ({} vs {})", edge.from, edge.to, edge.query_type, edge.item_type);
}

std::string json_edge(const SpelledEdge& edge) {
  return fmt::format(R"({{"from": {}, "to": {}, "query_type": {}, "item_type": {}}})", edge.from,
                     edge.to, edge.query_type, edge.item_type);
}

/// What an item shares with the query.
struct SharedLists {
  SharedLists(const RankingReport& report, ItemIndex item,
              decltype(&listed_term) spell_term = listed_term,
              decltype(&listed_edge) spell_edge = listed_edge) {
    const Explanation shared = explain(report.query, report.collection[item]);
    const auto term = [&](TermId id) {
      return spell_term(text_at(report.collection.vocabulary(), id));
    };
    for (const TermId id : shared.terms) terms.push_back(term(id));
    const auto type = [&](const std::string& label) {
      return bare_type(label) != 0 ? label : spell_term(label);
    };
    for (const SharedEdge& edge : shared.edges) {
      const std::string query_type = edge.foreign_type.empty()
                                         ? report.collection.type_label(edge.query_type)
                                         : edge.foreign_type;
      edges.push_back(spell_edge({term(edge.from), term(edge.to), type(query_type),
                                  type(report.collection.type_label(edge.item_type))}));
    }
  }

  std::vector<std::string> terms;
  std::vector<std::string> edges;
};

std::string listed_part(std::string_view term, const TermPart& part) {
  if (part.weight == 1) return fmt::format("{} {}", listed_term(term), part.impact);
  return fmt::format("{} {}*{}", listed_term(term), part.weight, part.impact);
}

std::string json_part(std::string_view term, const TermPart& part) {
  return fmt::format(R"({{"term": {}, "weight": {}, "impact": {}}})", json_text(term), part.weight,
                     part.impact);
}

std::vector<std::string> score_parts(const RankingReport& report, ItemIndex item,
                                     decltype(&listed_part) spell = listed_part) {
  const std::vector<std::uint8_t> impacts = report.weigher->impacts(item, report.rank_by);
  std::vector<std::string> parts;
  for (const TermPart& part : term_parts(report.query, report.collection[item], impacts))
    parts.push_back(spell(text_at(report.collection.vocabulary(), part.term), part));
  return parts;
}

std::string with_commas(const std::vector<std::string>& entries) {
  return fmt::format("{}", fmt::join(entries, ", "));
}

constexpr std::size_t most_digits = 10;
/// A row without its two names: four numbers, five commas and the line end.
constexpr std::size_t most_number_bytes = 4 * most_digits + 6;

char* put_field(char* out, std::string_view field) {
  out = std::copy(field.begin(), field.end(), out);
  *out = ',';
  return out + 1;
}

char* put_number(char* out, std::uint32_t number, char separator) {
  out = std::to_chars(out, out + most_digits, number).ptr;
  *out = separator;
  return out + 1;
}

}  // namespace

void print_table(const RankingReport& report, std::ostream& out) {
  const auto width = std::max<std::size_t>(4, std::to_string(report.ranking.size()).size());
  const std::string indent(width + 2, ' ');
  const std::string title =
      report.series_length == 0
          ? ""
          : fmt::format("{}query {}\n", report.place_in_series == 0 ? "" : "\n",
                        printable(report.query_name));
  const bool is_weighted = report.weigher != nullptr;
  const std::string head =
      fmt::format("{}{:>{}}  terms    edges    types     m_f    m_fr    m_rt{}  name\n", title,
                  "rank", width, is_weighted ? "     score" : "");
  print_rows(report, out, head, "{:7}{:9}{:9}{:8.4f}{:8.4f}{:8.4f}", [&](const Row& row) {
    std::string text =
        fmt::format("{:{}}{}{}  {}\n", row.rank, width, row.numbers,
                    is_weighted ? fmt::format("{:10}", row.score) : "", printable(row.name));
    if (!report.explain) return text;
    const SharedLists shared(report, row.index);
    return text +
           wrapped_list(
               indent + "terms: ", is_weighted ? score_parts(report, row.index) : shared.terms,
               report.columns) +
           wrapped_list(indent + "edges: ", shared.edges, report.columns);
  });
  if (report.seconds)
    out << fmt::format("searched in {:.1f} microseconds\n", *report.seconds * 1e6);
}

void print_csv(const RankingReport& report, std::ostream& out) {
  const bool is_series = report.series_length != 0;
  const std::string query = is_series ? csv_field(report.query_name) + ',' : "";
  const bool is_weighted = report.weigher != nullptr;
  const std::string head = fmt::format(
      "{}rank,name,terms,edges,types,m_f,m_fr,m_rt{}{}{}{}\n", is_series ? "query," : "",
      is_weighted ? ",score" : "", report.explain ? ",shared_terms,shared_edges" : "",
      report.explain && is_weighted ? ",score_parts" : "", report.seconds ? ",seconds" : "");
  print_rows(report, out, report.place_in_series == 0 ? head : "", "{},{},{},{:.9g},{:.9g},{:.9g}",
             [&](const Row& row) {
               std::string text =
                   fmt::format("{}{},{},{}", query, row.rank, csv_field(row.name), row.numbers);
               if (is_weighted) text += fmt::format(",{}", row.score);
               if (report.explain) {
                 const SharedLists shared(report, row.index);
                 text += ',' + csv_field(with_commas(shared.terms)) + ',' +
                         csv_field(with_commas(shared.edges));
                 if (is_weighted)
                   text += ',' + csv_field(with_commas(score_parts(report, row.index)));
               }
               if (report.seconds) text += fmt::format(",{:.9f}", *report.seconds);
               return text += '\n';
             });
}

// A full ranking is streamed, because a JSON document of it would take a gigabyte.
void print_json(const RankingReport& report, std::ostream& out) {
  const bool is_series = report.series_length != 0;
  if (is_series) out << (report.place_in_series == 0 ? "[" : ", ");
  const std::string head =
      fmt::format(R"({{
  "query": {{"name": {}, "terms": {}, "edges": {}}},
  "variant": {},
  "rank_by": "{}",
  "hits": [)",
                  json_text(report.query_name), report.query.total_terms, report.query.total_edges,
                  json_text(report.variant), order_text(report.rank_by));
  const char* numbers =
      R"("terms": {}, "edges": {}, "types": {}, "m_f": {:.9g}, "m_fr": {:.9g}, "m_rt": {:.9g})";
  print_rows(report, out, head, numbers, [&](const Row& row) {
    std::string text = fmt::format(R"({}    {{"rank": {}, "index": {}, "name": {}, {})",
                                   row.rank == 1 ? "\n" : ",\n", row.rank, row.index,
                                   json_text(row.name), row.numbers);
    if (report.weigher != nullptr) text += fmt::format(R"(, "score": {})", row.score);
    if (report.explain) {
      const SharedLists shared(report, row.index, json_text, json_edge);
      text += fmt::format(R"(, "shared_terms": [{}], "shared_edges": [{}])",
                          with_commas(shared.terms), with_commas(shared.edges));
      if (report.weigher != nullptr)
        text += fmt::format(R"(, "score_parts": [{}])",
                            with_commas(score_parts(report, row.index, json_part)));
    }
    return text += '}';
  });
  out << "\n  ]";
  if (report.seconds) out << fmt::format(",\n  \"seconds\": {:.9f}", *report.seconds);
  out << "\n}";
  if (report.place_in_series + 1 >= report.series_length) out << (is_series ? "]\n" : "\n");
}

NeighbourTable::NeighbourTable(AtomicFile& file, const StringTable& names, std::size_t neighbours)
    : names_(names),
      fields_(escape_all(names, csv_field)),
      neighbours_(neighbours),
      rows_([&file](std::string_view text) {
        file.write(text);
        return true;
      }) {
  file.write("query,rank,name,terms,edges,types\n");
}

NeighbourTable::NeighbourTable(AtomicFile& file, const StringTable& names,
                               const StringTable& query_names)
    : NeighbourTable(file, names, top_all) {
  query_fields_ = escape_all(query_names, csv_field);
}

void NeighbourTable::format(std::size_t item, const Ranking& ranking, std::string& text) const {
  const StringTable fields = fields_.table();
  const std::string_view query = text_at(query_fields_ ? query_fields_->table() : fields, item);
  std::size_t room = 0;
  for (std::size_t place = 0; place < ranking.size(); ++place) {
    // The names lie anywhere in memory, so all are asked for before the first is needed.
    const std::string_view name = text_at(fields, ranking[place].index);
    __builtin_prefetch(name.data());
    room += query.size() + name.size() + most_number_bytes;
  }
  char* out = &*text.insert(text.end(), room, '\0');
  // An item is left out by its index: it need not rank first, since an earlier one may tie.
  std::uint32_t rank = 0;
  for (std::size_t place = 0; place < ranking.size() && rank < neighbours_; ++place) {
    const Hit hit = ranking[place];
    if (hit.index == item && !query_fields_) continue;
    out = put_number(put_field(out, query), ++rank, ',');
    out = put_field(out, text_at(fields, hit.index));
    out = put_number(out, terms_of(hit.score), ',');
    out = put_number(out, edges_of(hit.score), ',');
    out = put_number(out, types_of(hit.score), '\n');
  }
  text.resize(static_cast<std::size_t>(out - text.data()));
}

void NeighbourTable::add(std::size_t first, const Rankings& rankings) {
  MappingWatch(names_.bytes.data()).check();
  const auto format_items = [&](std::size_t from, std::size_t to, std::string& text) {
    for (std::size_t i = from; i < to; ++i) format(first + i, rankings[i], text);
  };
  rows_.write(rankings.size(), format_items,
              2 * RowWriter::typical_chunk_rows / (rankings.length() + 1) + 1);
}

}  // namespace graphcode::search
