#pragma once

#include <string>

#include "graphcode/collection.hpp"

namespace graphcode::text {

/// The words of `text` and their edges, as an import would find them in an article's body. Pass
/// the result to make_query(). An empty `wordnet_folder` is the default one. Throws InputError if
/// WordNet is missing or knows none of the words.
GraphCode text_query(const std::string& text, const std::string& wordnet_folder = "");

}  // namespace graphcode::text
