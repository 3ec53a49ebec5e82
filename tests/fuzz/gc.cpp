#include "io/gc_file.hpp"
#include "tests/fuzz/target.hpp"

void graphcode::fuzz::try_input(const std::string& input) {
  // Without the zero that ends a string, so that reading one byte too far shows.
  const std::vector<char> bytes(input.begin(), input.end());
  require_sound(make_collection({parse_gc({bytes.data(), bytes.size()}, "x.gc")}, {"x.gc"}));
}
