// Telling the nodes of a table without a header from its types and weights.
#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <vector>

#include "import/graphs/csv_rows.hpp"
#include "import/graphs/labels.hpp"

namespace graphcode::graphs {

/// What the values of three columns say about them.
struct Evidence {
  explicit Evidence(const std::vector<CsvRow>& rows) {
    std::map<std::string, std::array<std::size_t, 3>> uses;
    for (const CsvRow& row : rows) {
      for (std::size_t i = 0; i < 3; ++i) {
        if (row[i].empty()) continue;
        ++uses[tidy_label(row[i])][i];
        lead_of_numbers[i] += is_numeric(row[i]) ? 1 : -1;
        has_fractions[i] |= is_numeric(row[i]) && row[i].find('.') != std::string_view::npos;
      }
    }
    for (const auto& [label, in] : uses) {
      for (std::size_t i = 0; i < 3; ++i) {
        distinct[i] += in[i] != 0 ? 1 : 0;
        shared_by_others[i] += in[(i + 1) % 3] != 0 && in[(i + 2) % 3] != 0 ? 1 : 0;
      }
    }
    for (std::size_t i = 0; i < 3 && !rows.empty(); ++i) {
      const auto& in = uses[tidy_label(rows[0][i])];
      starts_with_data |= in[0] + in[1] + in[2] > 1 || is_numeric(rows[0][i]);
    }
  }

  bool has_numbers(std::size_t i) const { return lead_of_numbers[i] > 0; }
  /// A node is the subject of one row and the object of another, and a type is hardly ever either.
  bool are_others_nodes(std::size_t i) const {
    constexpr std::size_t margin = 4;
    const std::size_t a = (i + 1) % 3;
    const std::size_t b = (i + 2) % 3;
    if (has_numbers(a) != has_numbers(b) || (has_numbers(a) && has_numbers(i) && !has_fractions[i]))
      return false;
    if (has_numbers(i)) return shared_by_others[i] != 0;
    return shared_by_others[i] > margin * (shared_by_others[a] + shared_by_others[b]) &&
           distinct[i] <= std::max(distinct[a], distinct[b]);
  }

  std::array<std::ptrdiff_t, 3> lead_of_numbers{};
  std::array<bool, 3> has_fractions{};
  std::array<std::size_t, 3> distinct{};
  std::array<std::size_t, 3> shared_by_others{};  ///< The labels that both other columns have.
  bool starts_with_data = false;  ///< The names in an unknown header would come nowhere else.
};

}  // namespace graphcode::graphs
