// How the project's types travel between ranks.
#pragma once

#include <vector>

#include "cluster/message.hpp"
#include "graphcode/variant.hpp"
#include "harness/config/config.hpp"

namespace graphcode::cluster {

void write_spec(Writer& out, const harness::DatasetSpec& spec);
harness::DatasetSpec read_spec(Reader& in);

void write_options(Writer& out, const Options& options);
Options read_options(Reader& in);

void write_strings(Writer& out, const StringTable& strings);
StringTable read_strings(Reader& in);

void write_queries(Writer& out, Span<const Query> queries);
/// Reuses the memory of `queries`.
void read_queries(Reader& in, std::vector<Query>& queries);

/// A long ranking has few distinct scores, so it takes little more than 4 bytes per hit.
void write_rankings(Writer& out, const Rankings& rankings);
void read_rankings(Reader& in, Rankings& rankings);

}  // namespace graphcode::cluster
