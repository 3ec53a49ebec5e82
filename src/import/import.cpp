// The input is taken in waves. While all threads analyse one, the next is read; then the analysed
// documents join the corpus in input order, which is why the threads leave no mark on the result.
#include "import/import.hpp"

#include <atomic>
#include <deque>
#include <exception>
#include <future>
#include <utility>

#include "graphcode/errors.hpp"
#include "import/corpus.hpp"
#include "import/record_reader.hpp"

namespace graphcode::text {
namespace {

constexpr std::size_t wave_bytes_a_thread = std::size_t{1} << 20U;

struct Job {
  Record record;
  Analysis analysis;
  std::string fault;
};

struct Wave {
  std::vector<Job> jobs;
  /// Counts only after the jobs, so that damage beyond the limit stops no import.
  std::exception_ptr failure;
  bool is_last = false;
  std::uint64_t position = 0;
};

Document parse_record(Record& record, Format format) {
  if (record.too_long) throw InputError("longer than 64 MiB, the limit of a document");
  return record.line == 0 ? parse_text_file(record.file->name, record.bytes)
                          : parse_json_line(record.bytes, format);
}

class Importer {
 public:
  Importer(const std::string& path, const ImportOptions& options)
      : options_(options),
        files_(path, options.format),
        lexicon_(options.wordnet_folder),
        corpus_(lexicon_, options) {
    for (unsigned thread = 0; thread < options.threads; ++thread) analysers_.emplace_back(lexicon_);
  }

  Import run() {
    read_all();
    corpus_.build(result_);
    return result_;
  }

 private:
  void read_all() {
    const std::uint64_t extent = files_.extent();
    const auto policy = options_.threads > 1 ? std::launch::async : std::launch::deferred;
    for (Wave wave = read_wave();;) {
      std::future<Wave> next;
      if (!wave.is_last) next = std::async(policy, [this] { return read_wave(); });
      analyse(wave.jobs);
      for (Job& job : wave.jobs) {
        accept(job);
        if (corpus_.size() == options_.limit) return;
      }
      if (wave.failure) std::rethrow_exception(wave.failure);
      if (wave.is_last) return;
      if (options_.reading) options_.reading(wave.position, extent);
      wave = next.get();
    }
  }

  Wave read_wave() {
    Wave wave;
    try {
      for (std::size_t bytes = 0;
           bytes < wave_bytes_a_thread * options_.threads && !wave.is_last;) {
        std::optional<Record> record = records_.next();
        wave.is_last = !record || (record->too_long && !options_.skip_invalid);
        if (!record) break;
        bytes += sizeof(Job) + record->bytes.size();
        wave.jobs.push_back({std::move(*record), {}, {}});
      }
      wave.position = files_.position();
    } catch (const InputError&) {
      wave.failure = std::current_exception();
      wave.is_last = true;
    }
    return wave;
  }

  void analyse(std::vector<Job>& jobs) {
    std::atomic<std::size_t> next{0};
    const auto take_jobs = [&](std::size_t thread, std::size_t /*last*/) {
      for (std::size_t i = next++; i < jobs.size(); i = next++) {
        try {
          jobs[i].analysis =
              analysers_[thread].analyse(parse_record(jobs[i].record, options_.format));
        } catch (const InputError& error) {
          jobs[i].fault = error.what();
        }
      }
    };
    parallel_ranges(analysers_.size(), 1, take_jobs, options_.threads);
  }

  void accept(Job& job) {
    if (job.fault.empty()) {
      if (!corpus_.add(std::move(job.analysis))) ++result_.repeated;
      return;
    }
    const std::string message = job.record.place() + ": " + job.fault;
    if (!options_.skip_invalid) throw InputError(message + " (--skip-invalid leaves it out)");
    ++result_.invalid;
    options_.warn(message);
  }

  const ImportOptions& options_;
  InputFiles files_;
  RecordReader records_{files_};
  Lexicon lexicon_;
  std::deque<Analyser> analysers_;
  Corpus corpus_;
  Import result_;
};

}  // namespace

Import import_text(const std::string& path, const ImportOptions& options) {
  Import result = Importer(path, options).run();
  if (result.collection.size() == 0) throw file_error(path, "no document to import");
  return result;
}

}  // namespace graphcode::text
