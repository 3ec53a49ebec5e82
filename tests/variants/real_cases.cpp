// Real Graph Codes, with rankings from a script that shares nothing with this project.
#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "graphcode/dataset.hpp"
#include "tests/variants/cases.hpp"

namespace graphcode::testing {
namespace {

Cases real_cases(const std::string& name, std::size_t top) {
  const char* const shared = std::getenv("GRAPHCODE_SHARED");
  const std::string data =
      std::string(shared != nullptr ? shared : GRAPHCODE_SOURCE_DIR "/../shared") + "/data/";
  std::ifstream table(data + "expected/" + name + ".csv");
  std::string line;
  if (!std::getline(table, line)) return {};

  Case real;
  real.label = name;
  real.collection = load_dataset(data + name).collection;
  real.count = real.collection.size();
  real.tops = {top};
  real.expected.resize(real.count);
  for (std::size_t i = 0; i < real.count; ++i)
    real.queries.push_back(make_query(real.collection[i]));
  while (std::getline(table, line)) {
    std::istringstream row(line);
    const auto field = [&row] {
      std::string text;
      std::getline(row, text, ',');
      return text;
    };
    std::vector<Hit>& hits = real.expected.at(real.collection.find_item(field()));
    field();  // The rank, by which the rows are in order.
    const auto index = static_cast<ItemIndex>(real.collection.find_item(field()));
    const auto terms = std::stoul(field());
    const auto edges = std::stoul(field());
    hits.push_back({index, make_score(terms, edges, std::stoul(field()))});
  }
  for (const std::vector<Hit>& hits : real.expected) {
    if (hits.size() < std::min(top, real.count)) throw std::runtime_error(name + ": rows missing");
  }
  return {real};
}

}  // namespace

Cases gmaf_files() { return real_cases("gmaf", top_all); }
Cases wapo_graphs() { return real_cases("wapo-graphs", 20); }

}  // namespace graphcode::testing
