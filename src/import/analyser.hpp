#pragma once

#include <string>
#include <vector>

#include "import/document.hpp"
#include "import/graph_builder.hpp"

namespace graphcode::text {

struct Analysis {
  std::string id;
  Article article;
  std::vector<WordId> distinct_words;
};

/// Finds a document's words. One thread uses one analyser.
class Analyser {
 public:
  explicit Analyser(const Lexicon& lexicon) : reader_(lexicon), seen_(lexicon.size()) {}

  Analysis analyse(const Document& document);

 private:
  WordReader reader_;
  std::vector<bool> seen_;
};

}  // namespace graphcode::text
