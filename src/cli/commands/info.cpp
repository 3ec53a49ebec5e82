#include <algorithm>
#include <array>
#include <chrono>
#include <iomanip>
#include <iostream>
#include <sstream>

#include "cli/command.hpp"
#include "cli/datasets.hpp"
#include "core/quantities.hpp"
#include "io/pack.hpp"

namespace graphcode::cli {
namespace {

struct Quantile {
  const char* name;
  std::size_t percent;
};
constexpr std::array<Quantile, 6> quantiles{
    {{"min", 0}, {"p10", 10}, {"median", 50}, {"p90", 90}, {"p99", 99}, {"max", 100}}};

struct Distribution {
  std::uint64_t total = 0;
  double mean = 0;
  std::array<std::uint64_t, quantiles.size()> values{};
};

struct Layout {
  std::string variant;
  Footprint bytes;
};

struct Summary {
  Dataset dataset;
  double load_seconds = 0;
  std::string hash;
  Distribution terms;
  Distribution edges;
  std::uint64_t dense_bytes = 0;
  std::vector<Layout> layouts;
};

Distribution distribution_of(Span<const std::uint64_t> offsets) {
  std::vector<std::uint32_t> sizes;
  for (std::size_t i = 1; i < offsets.size(); ++i)
    sizes.push_back(static_cast<std::uint32_t>(offsets[i] - offsets[i - 1]));
  Distribution result;
  if (sizes.empty()) return result;
  result.total = offsets[sizes.size()];
  result.mean = static_cast<double>(result.total) / static_cast<double>(sizes.size());
  for (std::size_t i = 0; i < quantiles.size(); ++i) {
    const auto place = static_cast<std::ptrdiff_t>((sizes.size() - 1) * quantiles[i].percent / 100);
    std::nth_element(sizes.begin(), sizes.begin() + place, sizes.end());
    result.values[i] = sizes.begin()[place];
  }
  return result;
}

/// Variants that wrap another have no layout of their own.
std::vector<Layout> layouts_of(CollectionView items, const Registry& variants) {
  const auto names_variant = [](const OptionSpec& option) {
    return option.kind == OptionSpec::Kind::variant;
  };
  std::vector<Layout> layouts;
  for (const VariantInfo& variant : variants) {
    if (std::any_of(variant.options.begin(), variant.options.end(), names_variant)) continue;
    const Footprint bytes = variant.estimate(items, Options().with_defaults(variant.options));
    if (bytes.host + bytes.device != 0) layouts.push_back({variant.name, bytes});
  }
  return layouts;
}

Summary summarise(const DatasetArgument& source, const Registry& variants) {
  Summary summary;
  const auto start = std::chrono::steady_clock::now();
  summary.dataset = source.load();
  summary.load_seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  const Collection& items = summary.dataset.collection;
  summary.hash = content_hash(items);
  summary.terms = distribution_of(items.arrays().term_offsets);
  summary.edges = distribution_of(items.arrays().edge_offsets);
  for (std::size_t i = 0; i < items.size(); ++i) {
    summary.dense_bytes += items[i].terms.size() * items[i].terms.size() * sizeof(Cell);
  }
  summary.layouts = layouts_of(items, variants);
  return summary;
}

/// Starts a line. What follows it is aligned to the right of any width it is given.
std::ostream& row(const std::string& label) {
  return std::cout << std::left << std::setw(22) << label << std::right;
}

void print_sizes(const Summary& summary) {
  constexpr int width = 11;
  std::cout << '\n';
  row("per item") << std::setw(width) << "mean";
  for (const Quantile& quantile : quantiles) std::cout << std::setw(width) << quantile.name;
  std::cout << '\n' << std::fixed << std::setprecision(1);
  for (const auto& [label, sizes] :
       {std::pair("  terms", summary.terms), {"  edges", summary.edges}}) {
    row(label) << std::setw(width) << sizes.mean;
    for (const std::uint64_t value : sizes.values)
      std::cout << std::setw(width) << format_count(value);
    std::cout << '\n';
  }
  if (summary.layouts.empty()) return;
  std::cout << '\n';
  row("layout, estimated") << std::setw(width) << "host" << std::setw(width) << "GPU" << '\n';
  const auto shown = [](std::uint64_t bytes) { return bytes == 0 ? "-" : format_bytes(bytes); };
  for (const Layout& layout : summary.layouts) {
    row("  " + layout.variant) << std::setw(width) << shown(layout.bytes.host) << std::setw(width)
                               << shown(layout.bytes.device) << '\n';
  }
}

void print_table(const Summary& summary) {
  const Dataset& dataset = summary.dataset;
  row("origin") << (dataset.origin.generated ? "generated: " : "real: ")
                << dataset.origin.description << '\n';
  row("content hash") << summary.hash << '\n';
  row("items") << format_count(dataset.collection.size()) << '\n';
  if (!dataset.skipped.empty())
    row("files skipped") << format_count(dataset.skipped.size()) << '\n';
  row("terms") << format_count(summary.terms.total) << '\n';
  row("distinct terms") << format_count(dataset.collection.vocabulary().size()) << '\n';
  row("edges") << format_count(summary.edges.total) << '\n';
  row("as a .gcpack") << format_bytes(pack_bytes(dataset)) << '\n';
  row("as dense matrices") << format_bytes(summary.dense_bytes) << '\n';
  row("load time") << format_seconds(summary.load_seconds) << '\n';
  print_sizes(summary);
}

std::string json_of(const Distribution& sizes) {
  std::ostringstream json;
  json << R"({"total": )" << sizes.total << R"(, "mean": )" << sizes.mean;
  for (std::size_t i = 0; i < quantiles.size(); ++i)
    json << ", " << std::quoted(quantiles[i].name) << ": " << sizes.values[i];
  return json.str() + '}';
}

/// Loading made the dataset's text printable, so std::quoted escapes all that JSON needs.
void print_json(const Summary& summary) {
  const Dataset& dataset = summary.dataset;
  const auto key = [](const char* name) -> std::ostream& {
    return std::cout << ",\n  " << std::quoted(name) << ": ";
  };
  std::cout << "{\n  \"generated\": " << std::boolalpha << dataset.origin.generated;
  key("origin") << std::quoted(dataset.origin.description);
  key("hash") << std::quoted(summary.hash);
  key("items") << dataset.collection.size();
  key("distinct_terms") << dataset.collection.vocabulary().size();
  key("terms") << json_of(summary.terms);
  key("edges") << json_of(summary.edges);
  key("pack_bytes") << pack_bytes(dataset);
  key("dense_bytes") << summary.dense_bytes;
  key("load_s") << summary.load_seconds;
  key("layouts") << '{';
  const char* separator = "\n    ";
  for (const Layout& layout : summary.layouts) {
    std::cout << std::exchange(separator, ",\n    ") << std::quoted(layout.variant)
              << R"(: {"host_bytes": )" << layout.bytes.host << R"(, "device_bytes": )"
              << layout.bytes.device << '}';
  }
  std::cout << '}';
  key("skipped") << '[';
  separator = "\n    ";
  for (const std::string& note : dataset.skipped)
    std::cout << std::exchange(separator, ",\n    ") << std::quoted(note);
  std::cout << "]\n}\n";
}

class Info final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.describe("Show a dataset's counts, sizes, bytes in each layout and content hash.",
                       "graphcode info wapo.gcpack");
    source_.declare(arguments);
    arguments.choice("--format", format_, {"table", "json"}, "For people or for scripts");
  }

  int run(const Registry& variants) override {
    (format_ == "json" ? print_json : print_table)(summarise(source_, variants));
    return 0;
  }

 private:
  DatasetArgument source_;
  std::string format_ = "table";
};

}  // namespace

std::unique_ptr<Command> info_command() { return std::make_unique<Info>(); }

}  // namespace graphcode::cli
