// Every item has the same terms, and 31 of 32 cells hold an edge of one of eight types.
#include "io/profiles/draws.hpp"
#include "io/profiles/profile.hpp"

namespace graphcode::profiles {
namespace {

class Dense final : public Profile {
 public:
  Dense(std::uint64_t seed, std::size_t dimension) : seed_(seed) {
    for (std::size_t i = 0; i < dimension; ++i) lexicon_.push_back("term" + padded(i, 4));
  }

  const std::vector<std::string>& lexicon() const override { return lexicon_; }
  bool has_own_terms() const override { return false; }

  void draw(std::uint64_t item, Draft& draft) const override {
    draft.terms.clear();
    for (TermId term = 0; term < lexicon_.size(); ++term) draft.terms.push_back(term);
    draft.node_types.assign(lexicon_.size(), 1);
    draft.edges.resize(lexicon_.size() * lexicon_.size());
    Edge* next = draft.edges.data();
    for_each_edge(item, [&](Edge edge) { *next++ = edge; });
    draft.edges.resize(static_cast<std::size_t>(next - draft.edges.data()));
  }

  Shape measure(std::uint64_t item, Draft& /*scratch*/) const override {
    Shape shape{lexicon_.size(), 0};
    for_each_edge(item, [&](Edge /*edge*/) { ++shape.edges; });
    return shape;
  }

 private:
  template <typename Visit>
  void for_each_edge(std::uint64_t item, Visit visit) const {
    Random random(seed_, item, 0);
    const auto dimension = static_cast<std::uint16_t>(lexicon_.size());
    for (std::uint16_t from = 0; from < dimension; ++from) {
      for (std::uint16_t to = 0; to < dimension; ++to) {
        const std::uint64_t bits = random.next();
        if (from != to && bits % 32 != 0)
          visit(Edge{from, to, static_cast<Cell>(1 + bits / 32 % 8)});
      }
    }
  }

  std::uint64_t seed_;
  std::vector<std::string> lexicon_;
};

}  // namespace

std::unique_ptr<Profile> dense(std::uint64_t seed, std::size_t dimension) {
  return std::make_unique<Dense>(seed, dimension);
}

}  // namespace graphcode::profiles
