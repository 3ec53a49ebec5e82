#include "impl/cuda/index/single_search.hpp"

#include <algorithm>
#include <cstring>

#include "core/arithmetic.hpp"
#include "graphcode/errors.hpp"
#include "impl/cuda/index/batch_search.hpp"
#include "impl/cuda/index/sort_hits.hpp"
#include "impl/cuda/support/device.hpp"
#include "impl/cuda/support/polling.hpp"

namespace graphcode::cuda {
namespace {

/// Synchronising the device, as PyTorch does, waits for every kernel of the process. So the
/// resident kernel must end soon when it is idle, and often even when it is busy. Starting it again
/// costs one launch.
constexpr long long idle_microseconds = 50;
constexpr long long life_microseconds = 2000;

/// The GPU reads these words while the host writes them.
void store_word(std::uint64_t& word, std::uint64_t value) {
  __atomic_store_n(&word, value, __ATOMIC_RELAXED);
}

}  // namespace

std::string resident_skip_reason([[maybe_unused]] unsigned gpu) {
#ifdef GRAPHCODE_CUDA_FALLBACK
  return "this build keeps to the limits of old GPUs, which cannot keep a kernel resident";
#else
  if (gpu_attribute(cudaDevAttrKernelExecTimeout, gpu) != 0) {
    return "the GPU drives a display, whose watchdog ends long kernels; use cuda/index";
  }
  const auto shared = gpu_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, gpu);
  if (gpu_attribute(cudaDevAttrMultiProcessorCount, gpu) < 2 ||
      static_cast<std::size_t>(shared) < single_kernels().shared_bytes + (16 << 10)) {
    return "the GPU has too few multiprocessors or too little shared memory; use cuda/index";
  }
  return {};
#endif
}

SingleSearch::SingleSearch(bool resident) {
  // Fewer would not hold the edges of a query that comes in the kernel's parameters.
  constexpr std::uint32_t least_edges = most_shared_edges / 8;
  static_assert(least_edges * sizeof(Edge) >= sizeof(LargeJob::words));
  for (std::uint32_t edges = most_shared_edges; edges >= least_edges; edges /= 2) {
    shared_edges_ = edges;
    shared_bytes_ = kernels_.shared_bytes + edges * sizeof(Edge);
    if (!launcher_.fits(kernels_.threads, shared_bytes_)) continue;
    blocks_at_once_ = launcher_.resident_blocks(kernels_.threads, shared_bytes_);
    break;
  }
  if (!resident) return;
  resident_launcher_ = std::make_unique<Launcher<ResidentJob>>(kernels_.resident);
  cycles_per_millisecond_ = gpu_attribute(cudaDevAttrClockRate, current_gpu());
  mailbox_.reserve(1);
  relayed_.reserve(1);
}

SingleSearch::~SingleSearch() { release_gpu(); }

bool SingleSearch::takes(const TopView& view, const Query& query) const {
  return view.by_item.segments <= blocks_at_once_ * routing::most_single_waves &&
         query.terms.size() <= most_single_terms &&
         view.bounds.with_ties(query.terms.size()) <= budget_.steps();
}

void SingleSearch::reset(std::size_t hits) {
  release_gpu();
  wait_for(stream_);
  exchanges_.reserve(Exchange::copies);
  answer_.reserve(hits);
  std::memset(answer_.data(), 0, answer_.bytes());
  clear(exchanges_.data(), exchanges_.size(), stream_);
  if (resident_launcher_) {
    std::memset(mailbox_.data(), 0, mailbox_.bytes());
    clear(relayed_.data(), 1, stream_);
  }
  serial_ = launches_ = 0;
}

std::vector<Hit>& SingleSearch::rank(const TopView& view, const Query& query, std::size_t top,
                                     Only only, PhaseTimes* phases) {
  PhaseClock clock(phases);
  only_ = only;
  const bool fits_mailbox =
      query.edges.size() <= shared_edges_ && only.subset == nullptr && only.least_terms == 0;
  const std::size_t most_hits = 1 + std::size_t{view.by_item.segments} * routing::most_single_top;
  // A resident kernel may end just as a query is posted. The query then gets a launch of its own.
  for (bool posts = resident_launcher_ && fits_mailbox;; posts = false) {
    // A query takes up to two serial numbers, and ending the kernel one more.
    if (!is_clean_ || answer_.size() < most_hits || serial_ + 3 > Mailbox::last_serial) {
      reset(most_hits);
    }
    is_clean_ = false;
    turn_ = (turn_ + 1) % Exchange::copies;
    const Request request = {static_cast<std::uint32_t>(query.terms.size()),
                             static_cast<std::uint32_t>(query.edges.size()),
                             static_cast<std::uint32_t>(top), turn_};
    posts ? post_to_resident(view, query, request) : launch(view, query, request);
    clock.lap(&PhaseTimes::upload);
    is_clean_ = receive_hits();
    clock.lap(&PhaseTimes::score);
    if (is_clean_) break;
    if (!posts) throw DeviceFault("the search kernel ended without an answer");
  }
  sort_best(hits_, top, spare_);
  clock.lap(&PhaseTimes::order);
  return hits_;
}

SingleJob SingleSearch::job_for(const TopView& view, std::size_t blocks_at_once) const {
  return {
      view.rows,    view.by_item,      exchanges_.data(), answer_.data(),
      only_.subset, only_.least_terms, shared_edges_,     view.by_item.segments <= blocks_at_once};
}

template <typename Job>
void SingleSearch::launch_with(const Launcher<Job>& launcher, const TopView& view,
                               const Query& query, const Request& request) {
  Job job = {job_for(view, blocks_at_once_), request, nullptr, {}};
  const std::size_t words = packed_words(query);
  if (words <= Job::most_words) {
    pack_query(query, job.words);
  } else {
    // Powers of two, since allocating is slow.
    const std::size_t room = std::size_t{1} << std::max(bits_for(words - 1), 14U);
    packed_.reserve(room);
    uploaded_.reserve(room);
    pack_query(query, packed_.data());
    upload(uploaded_.data(), packed_.data(), words, stream_);
    job.uploaded = uploaded_.data();
  }
  launcher({view.by_item.segments, kernels_.threads, shared_bytes_}, stream_, job);
}

void SingleSearch::launch(const TopView& view, const Query& query, const Request& request) {
  release_gpu();
  const std::size_t words = packed_words(query);
  if (words > SmallJob::most_words && words <= LargeJob::most_words) {
    launch_with(large_launcher_, view, query, request);
  } else {
    launch_with(launcher_, view, query, request);
  }
}

bool SingleSearch::is_resident() const {
  return has_launched_ && load_word(mailbox_.data()->ended) != launches_;
}

void SingleSearch::post(const Query& query, const Request& request) noexcept {
  const std::uint64_t serial = std::uint64_t{++serial_} << Mailbox::payload_bits;
  std::uint64_t* const words = mailbox_.data()->words;
  std::size_t i = 0;
  store_word(words[i++], serial | Mailbox::payload(request));
  for (const TermId term : query.terms) store_word(words[i++], serial | term);
  for (const Edge& edge : query.edges) store_word(words[i++], serial | Mailbox::payload(edge));
  while (i < Mailbox::polled_words) store_word(words[i++], serial);
}

void SingleSearch::post_to_resident(const TopView& view, const Query& query,
                                    const Request& request) {
  if (is_resident()) return post(query, request);
  // The kernel before must be gone, or it could take this query too.
  wait_for(stream_);
  post(query, request);
  const std::size_t searching = launcher_.limits().multiprocessors - 1;
  const ResidentJob job = {job_for(view, searching),
                           mailbox_.data(),
                           relayed_.data(),
                           serial_,
                           ++launches_,
                           idle_microseconds * cycles_per_millisecond_ / 1000,
                           life_microseconds * cycles_per_millisecond_ / 1000};
  const std::size_t blocks = 1 + std::min<std::size_t>(view.by_item.segments, searching);
  (*resident_launcher_)({blocks, kernels_.threads, shared_bytes_}, stream_, job);
  has_launched_ = true;
}

void SingleSearch::release_gpu() noexcept {
  if (is_resident()) post({}, {});
  has_launched_ = false;
}

/// Waits for one hit. False if the kernel has ended without sending it.
bool SingleSearch::receive(SentHit& slot, Hit& hit) {
  return poll(stream_, [&] {
    const std::uint64_t score = load_word(slot.score);
    const std::uint64_t index = load_word(slot.index);
    hit = {static_cast<ItemIndex>(index), score & ~SentHit::mark};
    return (score & index & SentHit::mark) != 0;
  });
}

bool SingleSearch::receive_hits() {
  SentHit* const slots = answer_.data();
  Hit total{};
  if (!receive(slots[0], total)) return false;
  hits_.resize(total.index);
  for (std::size_t i = 0; i < hits_.size(); ++i) {
    if (!receive(slots[1 + i], hits_[i])) return false;
  }
  std::fill_n(slots, 1 + hits_.size(), SentHit{});
  // The slots must be free before the next query is seen.
  __atomic_thread_fence(__ATOMIC_RELEASE);
  return true;
}

std::size_t SingleSearch::device_bytes() const {
  return exchanges_.bytes() + uploaded_.bytes() + relayed_.bytes();
}

std::size_t SingleSearch::host_bytes() const {
  return answer_.bytes() + packed_.bytes() + mailbox_.bytes();
}

}  // namespace graphcode::cuda
