#include "import/corpus.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/arithmetic.hpp"
#include "graphcode/errors.hpp"
#include "io/collection_builder.hpp"
#include "io/progress_counter.hpp"

namespace graphcode::text {
namespace {

constexpr std::size_t articles_per_batch = 256;
constexpr std::uint64_t lowest_threshold = 2;

}  // namespace

Corpus::Corpus(const Lexicon& lexicon, const ImportOptions& options)
    : lexicon_(lexicon), options_(options), frequencies_(lexicon.size()) {}

bool Corpus::add(Analysis analysis) {
  std::optional<std::string> name = claimed_.claim(analysis.id);
  if (!name) return false;
  if (size() == max_items) throw InputError("more documents than a collection can hold");
  names_.push_back(std::move(*name));
  for (const WordId word : analysis.distinct_words) ++frequencies_[word];
  // A word that is common however many documents follow need not be stored.
  drop_words(analysis.article.sentences, count_threshold());
  articles_.append(analysis.article);
  return true;
}

void Corpus::build(Import& result) {
  claimed_ = {};
  articles_.flush();
  const std::uint64_t threshold = common_threshold();
  const auto is_common = [threshold](std::uint32_t documents) { return documents >= threshold; };
  result.common_words = static_cast<std::uint64_t>(
      std::count_if(frequencies_.begin(), frequencies_.end(), is_common));

  CollectionBuilder collection;
  ProgressCounter progress(options_.building, size());
  std::vector<std::vector<std::string>> refusals(divide_up(size(), articles_per_batch));
  const auto build_batch = [&](std::size_t first, std::size_t last) {
    collection.add_batch(first, [&](ItemBatch& batch) {
      refusals[first / articles_per_batch] = add_graphs(first, last, batch);
    });
    progress.add(last - first);
  };
  parallel_ranges(size(), articles_per_batch, build_batch, options_.threads);
  for (const std::vector<std::string>& messages : refusals) {
    std::for_each(messages.begin(), messages.end(), options_.warn);
    result.oversized += messages.size();
  }
  result.collection = collection.finish(CollectionBuilder::Order::by_name);
}

std::vector<std::string> Corpus::add_graphs(std::size_t first, std::size_t last,
                                            ItemBatch& batch) const {
  const std::uint64_t threshold = common_threshold();
  GraphBuilder builder(lexicon_);
  std::vector<std::string> refusals;
  for (std::size_t i = first; i < last; ++i) {
    Article article = articles_.read(i);
    drop_words(article.sentences, threshold);
    try {
      batch.add(names_[i], builder.article_graph(article));
    } catch (const InputError& error) {
      refusals.push_back(fmt::format("left out {}: {}", names_[i], error.what()));
    }
  }
  return refusals;
}

void Corpus::drop_words(Sentences& sentences, std::uint64_t threshold) const {
  const auto is_common = [&](WordId word) {
    return word != sentence_end && frequencies_[word] >= threshold;
  };
  sentences.erase(std::remove_if(sentences.begin(), sentences.end(), is_common), sentences.end());
}

std::uint64_t Corpus::count_threshold() const {
  if (options_.keep_common) return std::numeric_limits<std::uint64_t>::max();
  return std::max(options_.common_count, lowest_threshold);
}

std::uint64_t Corpus::common_threshold() const {
  if (options_.keep_common) return count_threshold();
  // In binary, 0.07 * 100 is a little over 7.
  const double documents = std::ceil(options_.common_share * static_cast<double>(size()) - 1e-6);
  const auto by_share = static_cast<std::uint64_t>(std::max(documents, 0.0));
  return std::clamp(by_share, lowest_threshold, count_threshold());
}

}  // namespace graphcode::text
