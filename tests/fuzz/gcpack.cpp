#include "io/pack.hpp"
#include "tests/fuzz/target.hpp"

void graphcode::fuzz::try_input(const std::string& input) {
  std::vector<char> bytes(input.begin(), input.end());
  reseal_pack(bytes);  // Or the checksum would stop every input.
  require_sound(open_pack({bytes.data(), bytes.size()}, nullptr).collection);
}
