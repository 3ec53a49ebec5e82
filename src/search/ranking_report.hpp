// One query's ranking, for people and for scripts.
#pragma once

#include <ostream>
#include <string>
#include <string_view>

#include "graphcode/collection.hpp"
#include "graphcode/ranking.hpp"

namespace graphcode::search {

struct RankingReport {
  const Collection& collection;
  const Query& query;
  Ranking ranking;
  std::string query_name;
  std::string variant;
  bool explain;  ///< Whether to show the terms and edges that each hit shares with the query.
};

void print_table(const RankingReport& report, std::ostream& out);
void print_csv(const RankingReport& report, std::ostream& out);
void print_json(const RankingReport& report, std::ostream& out);

/// A JSON string of printable(text).
std::string json_text(std::string_view text);

}  // namespace graphcode::search
