#include "impl/cuda/index/top_search.hpp"

#include <algorithm>

#include "core/arithmetic.hpp"
#include "impl/cuda/layout/tiles.hpp"

namespace graphcode::cuda {
namespace {

/// Keeps a candidate's counts within 16 bits each, and a flight's queries within a few hundred MB.
constexpr std::size_t most_edges = 1U << 14U;
/// A flight fills the GPU this many times over: its tail is short, and so is the first packing.
constexpr std::size_t waves_per_flight = 4;
/// Lookups for each thread, past which scoring every item is quicker. A block that has the GPU to
/// itself delays the answer, while one in a batch takes only its share of the GPU.
constexpr std::uint32_t lone_probes = 256;
constexpr std::uint32_t batch_probes = 2048;

/// A lone query leaves most of the GPU idle while each block looks up the edges of `top` items or
/// more. If that is long work and the collection is small, the whole GPU scores every item sooner.
bool is_quicker_in_full(const Query& query, std::size_t top, std::size_t items) {
  constexpr std::size_t quick_probes = 1U << 14U;
  constexpr std::size_t items_worth_a_candidate = 2048;
  return top * query.edges.size() > quick_probes && top * items_worth_a_candidate > items;
}

std::size_t words_of(const Query& query) {
  return query.terms.size() + divide_up(query.edges.size() * sizeof(Edge), sizeof(std::uint32_t));
}

/// Powers of two, since pinning memory is slow.
template <typename T>
T* room(PinnedBuffer<T>& buffer, std::size_t size) {
  buffer.reserve(std::size_t{1} << std::max(bits_for(size), 12U));
  return buffer.data();
}

}  // namespace

struct TopSearch::Call {
  const TileLayout& layout;
  const index::Tile* tiles;
  Span<const Query> queries;
  Rankings& out;
  PhaseClock clock;
  std::vector<std::size_t> left;
};

TopSearch::Build::Build(bool wide_blocks, bool long_queries)
    : kernel(top_kernel(wide_blocks, long_queries)), launcher(kernel.function) {
  if (launcher.fits(kernel.threads, kernel.shared_bytes)) {
    resident_blocks = launcher.resident_blocks(kernel.threads, kernel.shared_bytes);
  }
}

bool TopSearch::Build::takes(const Query& query) const {
  return resident_blocks != 0 && query.terms.size() <= kernel.most_terms &&
         query.edges.size() <= most_edges;
}

TopSearch::TopSearch()
    : narrow_{Build(false, false), Build(false, true)},
      wide_{Build(true, false), Build(true, true)} {}

std::vector<std::size_t> TopSearch::rank(const Placed& placed, Span<const Query> queries,
                                         Rankings& out, PhaseTimes* phases) {
  Call call{static_cast<const TileLayout&>(placed.layout),
            reinterpret_cast<const index::Tile*>(placed.address),
            queries,
            out,
            PhaseClock(phases),
            {}};
  for (auto& members : members_) members.clear();
  for (Flight& flight : flights_) flight.members = {};
  for (std::size_t q = 0; q < queries.size(); ++q) {
    const std::size_t kind = narrow_[0].takes(queries[q]) ? 0 : 1;
    const bool suits = out.length() <= most_top && narrow_[kind].takes(queries[q]) &&
                       (queries.size() != 1 ||
                        !is_quicker_in_full(queries[q], out.length(), placed.layout.items()));
    (suits ? members_[kind] : call.left).push_back(q);
  }
  std::size_t launches = 0;
  for (std::size_t kind = members_.size(); kind-- > 0;) {
    const Span<const std::size_t> members = members_[kind];
    const Build& build =
        queries.size() <= wide_[kind].resident_blocks ? wide_[kind] : narrow_[kind];
    const std::size_t step = build.resident_blocks * waves_per_flight;
    for (std::size_t first = 0; first < members.size(); first += step) {
      Flight& flight = flights_[launches++ % flights_.size()];
      land(call, flight);
      flight.members = members.subspan(first, std::min(step, members.size() - first));
      launch(call, build, flight);
    }
  }
  for (Flight& flight : flights_) land(call, flight);
  return std::move(call.left);
}

void TopSearch::pack(Call& call, Flight& flight) {
  std::size_t total = 0;
  for (const std::size_t q : flight.members) total += words_of(call.queries[q]);
  std::uint32_t* const words = room(flight.words, total);
  PackedQuery* const packed = room(flight.queries, flight.members.size());
  std::uint32_t offset = 0;
  for (std::size_t i = 0; i < flight.members.size(); ++i) {
    const Query& query = call.queries[flight.members[i]];
    packed[i] = {offset, static_cast<std::uint32_t>(query.terms.size()),
                 static_cast<std::uint32_t>(query.edges.size()),
                 static_cast<std::uint32_t>(flight.ranges == 1 ? flight.members[i] : i)};
    std::uint32_t* const edges = std::copy(query.terms.begin(), query.terms.end(), words + offset);
    std::copy(query.edges.begin(), query.edges.end(), reinterpret_cast<Edge*>(edges));
    offset += static_cast<std::uint32_t>(words_of(query));
  }
}

void TopSearch::launch(Call& call, const Build& build, Flight& flight) {
  const std::size_t blocks_per_query = build.resident_blocks / call.queries.size();
  flight.ranges = static_cast<std::uint32_t>(
      std::clamp<std::size_t>(blocks_per_query, 1, call.layout.tile_count()));
  pack(call, flight);
  const std::size_t blocks = flight.members.size() * flight.ranges;
  const std::size_t top = call.out.length();
  const bool merges = flight.ranges > 1;
  const bool lone = call.queries.size() * 8 <= build.resident_blocks;
  const TopJob job = {call.tiles,
                      call.layout.tile_count(),
                      flight.ranges,
                      static_cast<std::uint32_t>(top),
                      build.kernel.threads * (lone ? lone_probes : batch_probes),
                      flight.queries.data()[0],
                      flight.queries.data(),
                      flight.words.data(),
                      merges ? room(flight.entries, blocks * top) : call.out.entries(0),
                      merges ? room(flight.scores, blocks * top) : call.out.scores(0),
                      room(flight.results, blocks)};
  call.clock.lap(&PhaseTimes::upload);
  build.launcher({blocks, build.kernel.threads, build.kernel.shared_bytes}, flight.stream, job);
  call.clock.lap(&PhaseTimes::score);
}

void TopSearch::merge_ranges(const Flight& flight, std::size_t member, std::size_t top) {
  const auto head = [&](std::size_t place, std::size_t end) {
    return Head{{flight.entries.data()[place], flight.scores.data()[place]}, place, end};
  };
  const auto comes_later = [](const Head& a, const Head& b) { return RanksBefore()(b.hit, a.hit); };
  heads_.clear();
  for (std::size_t block = member * flight.ranges; block < (member + 1) * flight.ranges; ++block) {
    const std::size_t hits = flight.results.data()[block].hits;
    if (hits != 0) heads_.push_back(head(block * top, block * top + hits));
  }
  std::make_heap(heads_.begin(), heads_.end(), comes_later);
  merged_.clear();
  while (merged_.size() < top) {
    std::pop_heap(heads_.begin(), heads_.end(), comes_later);
    const Head best = heads_.back();
    heads_.pop_back();
    merged_.push_back(best.hit);
    if (best.place + 1 == best.end) continue;
    heads_.push_back(head(best.place + 1, best.end));
    std::push_heap(heads_.begin(), heads_.end(), comes_later);
  }
}

void TopSearch::land(Call& call, Flight& flight) {
  if (flight.members.empty()) return;
  wait_for(flight.stream);
  call.clock.lap(&PhaseTimes::score);
  const std::size_t top = call.out.length();
  for (std::size_t i = 0; i < flight.members.size(); ++i) {
    const std::size_t q = flight.members[i];
    std::size_t hits = 0;
    std::uint32_t complete_from = 0;
    for (const RangeResult& result :
         Span<const RangeResult>(flight.results.data() + i * flight.ranges, flight.ranges)) {
      hits += result.hits;
      complete_from = std::max(complete_from, result.complete_from);
    }
    if (hits >= top && flight.ranges > 1) {
      merge_ranges(flight, i, top);
      call.out.assign(q, merged_);
    }
    if (hits < top ||
        (complete_from != 0 && terms_of(call.out[q][top - 1].score) < complete_from)) {
      call.left.push_back(q);
    }
  }
  flight.members = {};
  call.clock.lap(&PhaseTimes::order);
}

}  // namespace graphcode::cuda
