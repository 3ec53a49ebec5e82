// The three ways to search that run on one thread, on OpenMP and on TBB alike.
#pragma once

#include <string>
#include <utility>

#include "graphcode/variant.hpp"
#include "impl/cpu/team.hpp"

namespace graphcode::cpu {

VariantInfo thesis_variant(std::string name, std::string idea, MakeTeam make_team);
/// `start_seconds` is what the team adds to the variant's cost.
VariantInfo sparse_variant(std::string name, std::string idea, MakeTeam make_team,
                           double start_seconds = 0);
VariantInfo index_variant(std::string name, std::string idea, MakeTeam make_team,
                          double start_seconds = 0);

/// The entry of a Search that is made from a MakeTeam and has a static estimate().
template <typename Search>
VariantInfo describe(std::string name, std::string idea, MakeTeam make_team,
                     std::vector<OptionSpec> options = {}) {
  VariantInfo info;
  info.name = std::move(name);
  info.idea = std::move(idea);
  info.options = std::move(options);
  info.uses_threads = make_team != solo_team;
  info.make = [make_team] { return std::make_unique<Search>(make_team); };
  info.estimate = [](CollectionView items, const Options&) { return Search::estimate(items); };
  return info;
}

}  // namespace graphcode::cpu
