// Draws result folders by running the Python package graphcode_plots.
#pragma once

#include <string>
#include <vector>

namespace graphcode::cli {

/// Runs `python -m graphcode_plots` on `results`, with `flags` as further arguments. An empty `out`
/// means figures/ in a single run folder. The package prints the paths of the report and the main
/// figure, or one line on what is wrong, and its exit status is returned.
/// Throws InputError if Python cannot be started or is killed.
int draw_figures(const std::vector<std::string>& results, const std::string& out = "",
                 const std::vector<std::string>& flags = {"--formats=pdf,png"});

}  // namespace graphcode::cli
