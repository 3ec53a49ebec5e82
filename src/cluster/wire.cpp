#include "cluster/wire.hpp"

#include <algorithm>
#include <cstdint>

namespace graphcode::cluster {
namespace {

struct ScoreRun {
  Score score;
  std::uint64_t hits;
};

}  // namespace

void write_spec(Writer& out, const harness::DatasetSpec& spec) {
  out.array(spec.path).value(spec.skip_invalid).value(spec.limit).value(spec.generated.has_value());
  if (!spec.generated) return;
  const GeneratorSpec& recipe = *spec.generated;
  out.array(recipe.profile).value(recipe.items).value(recipe.seed).value(recipe.dimension);
}

harness::DatasetSpec read_spec(Reader& in) {
  harness::DatasetSpec spec;
  spec.path = in.text();
  spec.skip_invalid = in.value<bool>();
  spec.limit = in.value<std::size_t>();
  if (in.value<bool>()) {
    spec.generated = GeneratorSpec{in.text(), in.value<std::size_t>(), in.value<std::uint64_t>(),
                                   in.value<std::size_t>()};
  }
  return spec;
}

void write_options(Writer& out, const Options& options) {
  out.value(options.threads).value(options.expected_top).value(options.values.size());
  for (const auto& [name, value] : options.values) out.array(name).array(value);
}

Options read_options(Reader& in) {
  Options options;
  options.threads = in.value<unsigned>();
  options.expected_top = in.value<std::size_t>();
  for (auto left = in.value<std::size_t>(); left > 0; --left) {
    const std::string name = in.text();
    options.values[name] = in.text();
  }
  return options;
}

void write_strings(Writer& out, const StringTable& strings) {
  out.array(strings.offsets).array(strings.bytes);
}

StringTable read_strings(Reader& in) { return {in.array<std::uint64_t>(), in.array<char>()}; }

void write_queries(Writer& out, Span<const Query> queries) {
  out.value(queries.size());
  for (const Query& query : queries)
    out.array(query.terms).array(query.edges).value(query.total_terms).value(query.total_edges);
}

void read_queries(Reader& in, std::vector<Query>& queries) {
  queries.resize(in.value<std::size_t>());
  for (Query& query : queries) {
    query.terms.clear();
    query.edges.clear();
    in.append_array(query.terms);
    in.append_array(query.edges);
    query.total_terms = in.value<std::uint32_t>();
    query.total_edges = in.value<std::uint32_t>();
  }
}

void write_rankings(Writer& out, const Rankings& rankings) {
  out.value(rankings.size()).value(rankings.length());
  auto* index = out.room_for<ItemIndex>(rankings.size() * rankings.length());
  std::vector<ScoreRun> runs;
  for (std::size_t query = 0; query < rankings.size(); ++query) {
    const Ranking ranking = rankings[query];
    for (std::size_t place = 0; place < ranking.size();) {
      const std::size_t start = place;
      const Score score = ranking[start].score;
      for (; place < ranking.size() && ranking[place].score == score; ++place)
        *index++ = ranking[place].index;
      runs.push_back({score, place - start});
    }
  }
  out.array(runs);
}

void read_rankings(Reader& in, Rankings& rankings) {
  const auto queries = in.value<std::size_t>();
  rankings.reset(queries, in.value<std::size_t>());
  const Span<const ItemIndex> indices = in.array<ItemIndex>();
  std::copy(indices.begin(), indices.end(), rankings.entries(0));
  Score* score = rankings.scores(0);
  for (const ScoreRun& run : in.array<ScoreRun>()) score = std::fill_n(score, run.hits, run.score);
}

}  // namespace graphcode::cluster
