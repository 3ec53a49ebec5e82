#include "io/vocabulary.hpp"

#include "graphcode/errors.hpp"

namespace graphcode {

StringStorage number_words(std::vector<WordUse> uses) {
  std::size_t count = 0;
  for (const WordUse& use : uses) {
    if (count == 0 || uses[count - 1] < use) uses[count++] = use;
    *use.final_id = static_cast<TermId>(count - 1);
  }
  if (count > no_term) throw InputError("too many terms for 32-bit ids");
  StringStorage vocabulary{Offsets(count), {}};
  for (std::size_t id = 0; id < count; ++id) vocabulary.offsets.set_size(id, uses[id].text.size());
  vocabulary.allocate();
  for (std::size_t id = 0; id < count; ++id) vocabulary.set(id, uses[id].text);
  return vocabulary;
}

}  // namespace graphcode
