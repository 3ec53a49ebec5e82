#include "import/article_store.hpp"

#include <unistd.h>

#include <cstdlib>

namespace graphcode::text {
namespace {

constexpr std::size_t write_bytes = std::size_t{1} << 20U;

std::string temporary_folder() {
  const char* chosen = std::getenv("TMPDIR");  // NOLINT(concurrency-mt-unsafe)
  return chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
}

InputError scratch_error(const std::string& folder) {
  return file_error(folder, system_cause("cannot keep the import's scratch file") +
                                "; set TMPDIR to another folder");
}

}  // namespace

ArticleStore::ArticleStore() : folder_(temporary_folder()) {
  std::string path = folder_ + "/graphcode-XXXXXX";
  file_ = Descriptor(mkstemp(path.data()));
  if (!file_) throw scratch_error(folder_);
  unlink(path.c_str());
}

// An article is each value's size and bytes, and then its words.
void ArticleStore::append(const Article& article) {
  const std::size_t start = unwritten_.size();
  for (const std::string& value : article.values) {
    const auto size = static_cast<std::uint32_t>(value.size());
    unwritten_.append(reinterpret_cast<const char*>(&size), sizeof(size)).append(value);
  }
  unwritten_.append(reinterpret_cast<const char*>(article.sentences.data()),
                    article.sentences.size() * sizeof(WordId));
  offsets_.push_back(offsets_.back() + unwritten_.size() - start);
  if (unwritten_.size() >= write_bytes) flush();
}

void ArticleStore::flush() {
  if (!file_.write(unwritten_)) throw scratch_error(folder_);
  unwritten_.clear();
}

Article ArticleStore::read(std::size_t index) const {
  std::string bytes(offsets_[index + 1] - offsets_[index], '\0');
  if (pread(file_.get(), bytes.data(), bytes.size(), static_cast<off_t>(offsets_[index])) !=
      static_cast<ssize_t>(bytes.size())) {
    throw scratch_error(folder_);
  }
  Article article;
  std::size_t at = 0;
  for (std::string& value : article.values) {
    std::uint32_t size = 0;
    at += bytes.copy(reinterpret_cast<char*>(&size), sizeof(size), at);
    value = bytes.substr(at, size);
    at += size;
  }
  article.sentences.resize((bytes.size() - at) / sizeof(WordId));
  bytes.copy(reinterpret_cast<char*>(article.sentences.data()), bytes.size() - at, at);
  return article;
}

}  // namespace graphcode::text
