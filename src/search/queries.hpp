// Queries from outside the library, which no variant may see unchecked.
#pragma once

#include "graphcode/collection.hpp"

namespace graphcode::search {

/// An item of `source` as a query for `searched`, which may be another collection.
Query query_of(const Collection& source, std::size_t item, const Collection& searched);

/// Throws InputError unless the query keeps its invariants and belongs to this collection.
void check_query(const Query& query, const Collection& searched);

/// Throws InputError if make_query() could not read this Graph Code safely.
void check_query(const GraphCode& query);

}  // namespace graphcode::search
