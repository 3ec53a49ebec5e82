#include <sys/mman.h>

#include "graphcode/dataset.hpp"
#include "io/file.hpp"
#include "tests/fuzz/target.hpp"

void graphcode::fuzz::try_input(const std::string& input) {
  const Descriptor file(memfd_create("archive", 0));
  require(file && file.write(input), "the input can be stored");
  LoadOptions options;
  options.skip_invalid = true;
  require_sound(load_dataset("/proc/self/fd/" + std::to_string(file.get()), options).collection);
}
