#include "impl/cuda/index/batch_search.hpp"

#include <algorithm>

#include "core/arithmetic.hpp"
#include "core/prefetch.hpp"
#include "graphcode/errors.hpp"
#include "impl/cuda/index/routing.hpp"
#include "impl/cuda/support/polling.hpp"

namespace graphcode::cuda {
namespace {

constexpr std::size_t header_words = sizeof(BatchQuery) / sizeof(std::uint32_t);
/// A launch ends early rather than pass this, which bounds its buffers. Its first query may.
constexpr std::size_t most_launch_words = std::size_t{1} << 20U;
/// A longer query stays in the GPU's memory, since fewer blocks would run at once.
constexpr std::size_t most_staged_words = 1024;
/// What a kernel declares of shared memory is less than this.
constexpr std::size_t static_shared_bytes = 256;

/// Powers of two, since allocating is slow.
std::size_t room_for(std::size_t size) { return std::size_t{1} << bits_for(size - 1); }

template <typename Buffer>
auto* room(Buffer& buffer, std::size_t size) {
  buffer.reserve(std::max<std::size_t>(room_for(size), 4096));
  return buffer.data();
}

/// Every word has a mark of its own until it comes, since they may come in any order.
constexpr ItemIndex awaited_entry = unfinished - 1;
constexpr Score awaited_score = ~Score{0};

void expect_hits(Rankings& out, std::size_t query) {
  std::fill_n(out.entries(query), out.length(), awaited_entry);
  std::fill_n(out.scores(query), out.length(), awaited_score);
}

void receive_hits(Rankings& out, std::size_t query, cudaStream_t stream) {
  const std::uint32_t* const entries = out.entries(query);
  const Score* const scores = out.scores(query);
  for (std::size_t rank = 0; rank < out.length(); ++rank) {
    const auto has_come = [&] {
      return load_word(entries[rank]) != awaited_entry && load_word(scores[rank]) != awaited_score;
    };
    if (!poll(stream, has_come)) throw DeviceFault("the search kernel ended without an answer");
    if (entries[0] == unfinished) return;
  }
}

/// The shared memory that a block has left for its hits and its query.
std::size_t spare_shared_bytes(const DeviceLimits& limits, const BatchKernel& kernel) {
  return limits.shared_per_block - kernel.shared_bytes - static_shared_bytes;
}

}  // namespace

std::size_t packed_words(const Query& query, bool with_weights) {
  const std::size_t weights = with_weights ? query.terms.size() : 0;
  return query.terms.size() +
         divide_up(query.edges.size() * sizeof(Edge) + weights, sizeof(std::uint32_t));
}

void pack_query(const Query& query, std::uint32_t* words, bool with_weights) {
  std::uint32_t* const edges = std::copy(query.terms.begin(), query.terms.end(), words);
  auto* const weights = reinterpret_cast<Weight*>(
      std::copy(query.edges.begin(), query.edges.end(), reinterpret_cast<Edge*>(edges)));
  for (std::size_t i = 0; with_weights && i < query.terms.size(); ++i)
    weights[i] = static_cast<Weight>(query.weight(i));
}

struct BatchSearch::Call {
  const TopView& view;
  const Aim& aim;
  Span<const Query> queries;
  const Filter& filter;
  Rankings& out;
  PhaseClock clock;
  std::size_t turn = 0;  ///< The launches so far.
  bool is_first_try = true;

  bool weighs() const { return aim.order == RankBy::weighted; }
  std::size_t words_of(std::size_t query) const { return packed_words(queries[query], weighs()); }

  /// The first of `members` that make up one launch.
  Span<const std::size_t> next_launch(Span<const std::size_t> members, std::size_t most) const {
    std::size_t count = 0;
    for (std::size_t words = 0; count < std::min(most, members.size()); ++count) {
      words += header_words + words_of(members[count]);
      if (words > most_launch_words && count > 0) break;
    }
    return members.subspan(0, count);
  }

  bool may_use_groups() const {
    const GroupIndex& groups = aim.by_group;
    return aim.order == RankBy::similarity && groups.entries != 0 &&
           out.length() <= routing::most_grouped_top;
  }
};

std::size_t BatchSearch::most_top() {
  const std::size_t bytes =
      spare_shared_bytes(device_limits(), batch_kernel(RankBy::similarity, false));
  return std::min<std::size_t>(bytes / sizeof(KeyedHit), routing::most_top);
}

void BatchSearch::Loaded::make_room(std::size_t top) {
  if (top == room_top) return;
  const std::size_t left = spare_shared_bytes(launcher.limits(), kernel) - top * sizeof(KeyedHit);
  staged_words = static_cast<std::uint32_t>(std::min(left / sizeof(TermId), most_staged_words));
  shared_bytes = kernel.shared_bytes + top * sizeof(KeyedHit) + staged_words * sizeof(TermId);
  blocks_at_once = launcher.resident_blocks(kernel.threads, shared_bytes);
  room_top = top;
}

void BatchSearch::Launch::clear_meetings() const {
  clear(meetings.data(), meetings.size(), stream);
  clear(gatherings.data(), gatherings.size(), stream);
}

BatchSearch::Loaded& BatchSearch::kernel_for(const Call& call, bool long_queries) {
  const BatchKernel kernel = batch_kernel(call.aim.order, long_queries);
  Loaded& loaded = kernels_.try_emplace(kernel.function, kernel).first->second;
  loaded.make_room(call.out.length());
  return loaded;
}

void BatchSearch::share_out(const Call& call) {
  for (std::size_t i = 0; i < shares_.size(); ++i) {
    shares_[i].loaded = &kernel_for(call, i != 0);
    shares_[i].queries.clear();
    shares_[i].unfinished.clear();
    shares_[i].longest = 0;
  }
  for (std::size_t q = 0; q < call.queries.size(); ++q) {
    const Query& query = call.queries[q];
    Share& share = shares_[query.terms.size() <= shares_[0].loaded->kernel.most_terms ? 0 : 1];
    share.queries.push_back(q);
    const std::size_t edges = counts_edges(call.aim.order) ? query.edges.size() : 0;
    share.longest = std::max(share.longest, query.terms.size() + edges);
  }
}

void BatchSearch::rank(const TopView& view, const Aim& aim, Span<const Query> queries,
                       const Filter& filter, Rankings& out, PhaseTimes* phases) {
  Call call{view, aim, queries, filter, out, PhaseClock(phases)};
  for (Launch& launch : launches_) {
    // An exception may have left a launch running, or a meeting unfinished.
    if (std::exchange(launch.queries, {}).empty()) continue;
    launch.clear_meetings();
    wait_for(launch.stream);
  }
  share_out(call);
  // The long queries go first, so that the batch does not end by waiting for one.
  for (auto share = shares_.rbegin(); share != shares_.rend(); ++share) {
    search(call, *share, load_of(call, *share).first_pace());
  }
  for (Launch& launch : launches_) finish(call, launch);
  call.is_first_try = false;
  for (Share& share : shares_) {
    // A careful launch leaves no ties, so only levels that promised too much need a third try.
    while (!share.unfinished.empty()) {
      share.queries = std::exchange(share.unfinished, {});
      std::sort(share.queries.begin(), share.queries.end());
      search(call, share, load_of(call, share).careful_pace());
    }
  }
}

BatchLoad BatchSearch::load_of(const Call& call, const Share& share) const {
  // A term with impacts may have a longer list before it becomes a column.
  const std::size_t factor = call.weighs() ? routing::bitmap_share / routing::column_share : 1;
  return {budget_,
          call.view.bounds,
          call.aim.index.tiles,
          share.longest * factor,
          share.loaded->blocks_at_once,
          launches_.size()};
}

void BatchSearch::search(Call& call, Share& share, const BatchPace& pace) {
  for (Span<const std::size_t> left = share.queries; !left.empty();) {
    Launch& launch = launches_[call.turn++ % launches_.size()];
    finish(call, launch);
    launch.queries = call.next_launch(left, pace.queries);
    left = left.subspan(launch.queries.size(), left.size() - launch.queries.size());
    start(call, share, pace, launch);
    if (pace.way == BatchPace::Way::careful) finish(call, launch);
  }
}

void BatchSearch::pack(const Call& call, Launch& launch, BatchJob& job) {
  std::size_t offset = launch.queries.size() * header_words;
  std::size_t total = offset;
  constexpr std::size_t queries_ahead = 3;
  constexpr std::size_t words_ahead = 1024;
  for (const std::size_t q : launch.queries) total += call.words_of(q);
  const bool is_uploaded = total > std::min(std::uint32_t{BatchJob::most_words}, job.staged_words);
  std::uint32_t* const words = is_uploaded ? room(launch.packed, total) : job.words;
  for (std::size_t i = 0; i < launch.queries.size(); ++i) {
    const std::size_t q = launch.queries[i];
    const Query& query = call.queries[q];
    const std::size_t size = call.words_of(q);
    reinterpret_cast<BatchQuery*>(words)[i] = {
        static_cast<std::uint32_t>(offset),
        static_cast<std::uint32_t>(size),
        static_cast<std::uint32_t>(query.terms.size()),
        static_cast<std::uint32_t>(query.edges.size()),
        static_cast<std::uint32_t>(q - launch.queries[0]),
        call.filter.has_threshold() ? call.filter.least_terms(query) : 0,
        call.is_first_try ? Floor{} : Floor::unpacked(*call.out.scores(q))};
    // One core packs slower than the GPU searches, unless it asks for the memory early.
    if (i + queries_ahead < launch.queries.size())
      prefetch_graph(call.queries[launch.queries[i + queries_ahead]]);
    const std::size_t ahead = std::min(offset + words_ahead, total);
    prefetch(words + ahead, std::min(size, total - ahead));
    pack_query(query, words + offset, call.weighs());
    offset += size;
  }
  if (!is_uploaded) return;
  upload(room(launch.words, total), words, total, launch.stream);
  job.uploaded = launch.words.data();
}

void BatchSearch::start(Call& call, Share& share, const BatchPace& pace, Launch& launch) {
  const Loaded& loaded = *share.loaded;
  const std::size_t top = call.out.length();
  const bool careful = pace.way == BatchPace::Way::careful;
  const std::size_t queries = careful ? launch.queries.size() : call.queries.size();
  const bool use_groups = !careful && call.may_use_groups() &&
                          loaded.blocks_at_once / queries < routing::least_blocks_without_groups;
  const std::size_t room_for_ranges = loaded.blocks_at_once * routing::waves_of_ranges;
  // Undivided, the longest query of such a batch would end long after the others.
  const std::size_t blocks_per_query =
      queries <= room_for_ranges ? std::max<std::size_t>(room_for_ranges / queries, 2) : 1;
  const auto ranges = static_cast<std::uint32_t>(
      use_groups
          ? 1
          : std::clamp<std::size_t>(blocks_per_query, pace.least_ranges, call.aim.index.tiles));
  std::size_t most_ties = routing::most_ties(top);
  if (ranges >= std::min<std::size_t>(routing::blocks_for_ties, call.aim.index.tiles))
    most_ties = ~0U;
  if (pace.way == BatchPace::Way::leaving_ties) most_ties = 0;
  launch.share = &share;
  const std::size_t blocks = launch.queries.size() * ranges;
  if (ranges > 1 &&
      std::min(launch.meetings.size(), launch.gatherings.size()) < launch.queries.size()) {
    launch.meetings.reserve(room_for(launch.queries.size()));
    launch.gatherings.reserve(launch.meetings.size());
    launch.clear_meetings();
  }
  BatchJob job = {call.view.rows,
                  call.aim,
                  loaded.staged_words,
                  use_groups,
                  static_cast<std::uint32_t>(most_ties),
                  pace.parts == 1 && ranges <= loaded.blocks_at_once,
                  {},
                  launch.meetings.data(),
                  {ranges, static_cast<std::uint32_t>(top), launch.gatherings.data(),
                   ranges > 1 ? room(launch.gathered, blocks * top) : nullptr,
                   call.out.entries(launch.queries[0]), call.out.scores(launch.queries[0])},
                  nullptr,
                  {}};
  pack(call, launch, job);
  launch.is_polled = launch.queries.size() * top <= routing::most_polled_hits;
  for (std::size_t i = 0; launch.is_polled && i < launch.queries.size(); ++i)
    expect_hits(call.out, launch.queries[i]);
  call.clock.lap(&PhaseTimes::upload);
  launch_in_parts(pace.parts, launch.stream, [&](Part part) {
    job.part = part;
    loaded.launcher({part.share_of(blocks), loaded.kernel.threads, loaded.shared_bytes},
                    launch.stream, job);
  });
  call.clock.lap(&PhaseTimes::score);
}

void BatchSearch::finish(Call& call, Launch& launch) {
  if (launch.queries.empty()) return;
  if (!launch.is_polled) wait_for(launch.stream);
  for (const std::size_t q : launch.queries) {
    if (launch.is_polled) receive_hits(call.out, q, launch.stream);
    if (*call.out.entries(q) == unfinished) launch.share->unfinished.push_back(q);
  }
  launch.queries = {};
  call.clock.lap(&PhaseTimes::score);
}

std::size_t BatchSearch::device_bytes() const {
  std::size_t bytes = 0;
  for (const Launch& launch : launches_) {
    bytes += launch.words.bytes() + launch.meetings.bytes() + launch.gatherings.bytes() +
             launch.gathered.bytes();
  }
  return bytes;
}

std::size_t BatchSearch::host_bytes() const {
  std::size_t bytes = 0;
  for (const Launch& launch : launches_) bytes += launch.packed.bytes();
  return bytes;
}

}  // namespace graphcode::cuda
