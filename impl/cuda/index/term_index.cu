// Builds a term index on the GPU by a counting sort, in three passes over the entries' terms: count
// each term, count each segment of each list, and store. The order within a segment does not
// matter.
#include <algorithm>

#include "core/arithmetic.hpp"
#include "impl/cuda/index/routing.hpp"
#include "impl/cuda/index/term_index.hpp"
#include "impl/cuda/support/stream.hpp"
#include "impl/cuda/support/threads.cuh"

namespace graphcode {
namespace cuda {
namespace {

enum class Pass : std::uint8_t { count_terms, count_segments, store };

struct BuildJob {
  const RowHeader* headers;
  const TermId* terms;
  const Impact* impacts;  ///< May be null.
  const Group* groups;    ///< Null if the entries are the items.
  TermIndex index;
  std::uint32_t* counts;  ///< By term. The last pass counts a rare term's down again.
  const std::uint32_t* first_postings;
  std::uint32_t lists;
  Pass pass;
  Part part;
};

/// `number` is the term's place in `job.terms`.
__device__ void add_term(const BuildJob& job, std::uint32_t entry, std::size_t number) {
  const TermId term = job.terms[number];
  if (job.pass == Pass::count_terms) {
    atomicAdd(job.counts + term, 1);
    return;
  }
  const TermIndex& index = job.index;
  const TermPlace place = index.places[term];
  const Storage storage = index.storage_of(place);
  const bool weighs = job.impacts != nullptr;
  if (storage == Storage::list) {
    const std::uint32_t posting =
        atomicAdd(index.starts_of(place.begin) + entry / index.segment_entries + 1, 1);
    if (job.pass != Pass::store) return;
    const std::uint32_t in_tile = entry % index.tile_entries();
    index.postings[posting] =
        static_cast<std::uint16_t>(weighs ? Posting::of_sum(in_tile) : Posting::of(in_tile));
    if (weighs) index.posting_impacts[posting] = job.impacts[number];
  } else if (job.pass == Pass::store && storage == Storage::bitmap && weighs) {
    reinterpret_cast<Impact*>(index.bitmap(place.begin * 8))[entry] = job.impacts[number];
  } else if (job.pass == Pass::store && storage == Storage::bitmap) {
    atomicOr(index.bitmap(place.begin) + entry / 32, 1U << entry % 32);
  } else if (job.pass == Pass::store && storage == Storage::rare) {
    const std::uint32_t slot = place.begin + atomicSub(job.counts + term, 1) - 1;
    index.rare[slot] = entry;
    if (weighs) index.rare_impacts[slot] = job.impacts[number];
  }
}

/// One warp per entry. A term that several items of a group have counts once.
__global__ void visit_terms(BuildJob job) {
  for (std::size_t entry = job.part.unit(warp_in_grid()); entry < job.index.entries;
       entry += warps_in_grid() * job.part.count) {
    const Group group = job.groups != nullptr
                            ? job.groups[entry]
                            : Group{job.headers[entry].first_term, job.headers[entry].terms, 0, 1};
    const TermId* const terms = job.terms + group.first_term;
    for (std::uint32_t i = lane(); i < group.terms; i += warp_size) {
      const TermId term = terms[i];
      const std::uint32_t earlier = group.items == 1 ? 0 : i;
      bool is_skipped = term == no_term;
#pragma unroll 8
      for (std::uint32_t j = 0; j < earlier; ++j) is_skipped |= terms[j] == term;
      if (!is_skipped) add_term(job, static_cast<std::uint32_t>(entry), group.first_term + i);
    }
  }
}

/// One warp per list. Each segment's start goes one place too far on, where storing the segment's
/// postings turns it into the start of the next.
__global__ void start_segments(BuildJob job) {
  for (std::size_t list = job.part.unit(warp_in_grid()); list < job.lists;
       list += warps_in_grid() * job.part.count) {
    std::uint32_t* const starts = job.index.starts_of(static_cast<std::uint32_t>(list));
    std::uint32_t start = job.first_postings[list];
    for (std::uint32_t i = lane(); i - lane() <= job.index.segments; i += warp_size) {
      const std::uint32_t count = i <= job.index.segments ? starts[i] : 0;
      const std::uint32_t running = warp_running_sum(count);
      if (i <= job.index.segments) starts[i] = start + running - count;
      start += __shfl_sync(all_lanes, running, warp_size - 1);
    }
  }
}

/// Launches a kernel with one warp for each of `count` units, which take `steps` in all.
void launch_warps(void (*kernel)(BuildJob), BuildJob job, std::size_t count, double steps,
                  cudaStream_t stream) {
  constexpr unsigned threads = 256;
  const Launcher<BuildJob> launcher(kernel);
  launch_within(launch_budget(), steps, count, stream, [&](Part part) {
    job.part = part;
    launcher({divide_up<std::size_t>(part.share_of(count), threads / warp_size), threads, 0},
             stream, job);
  });
}

/// A term costs a few atomic operations, and in a group a comparison with each earlier term.
double visiting_steps(const IndexSource& source) {
  constexpr std::uint64_t steps_per_term = 16;
  std::uint64_t steps =
      std::uint64_t{source.items} * warp_size + source.term_count * steps_per_term;
  for (const Group& group : source.groups) {
    if (group.items > 1) steps += std::uint64_t{group.terms} * group.terms / 2;
  }
  return static_cast<double>(steps);
}

std::uint32_t entries_of(const IndexSource& source) {
  return source.groups.empty() ? source.items : static_cast<std::uint32_t>(source.groups.size());
}

}  // namespace

std::uint32_t segment_size(std::size_t entries, std::size_t pieces, std::uint32_t most) {
  return static_cast<std::uint32_t>(std::min<std::size_t>(
      most, round_up<std::size_t>(divide_up(entries, pieces), TermIndex::segment_step)));
}

IndexSource terms_of_items(const ItemRows& rows, CollectionView items) {
  return {rows.headers, rows.terms, rows.items, items.term_count(),
          items.collection().vocabulary().size()};
}

void TermIndexBlock::cut(const IndexSource& source, std::uint32_t segment_entries,
                         std::uint32_t most_tile_entries) {
  const std::uint32_t entries = entries_of(source);
  sizes_.entries = sizes_.everywhere = entries;
  sizes_.segment_entries = segment_entries;
  sizes_.segments = (entries - 1) / segment_entries + 1;
  sizes_.tiles = divide_up(sizes_.segments, most_tile_entries / segment_entries);
  sizes_.segments_per_tile = divide_up(sizes_.segments, sizes_.tiles);
  // One thread reads a rare term's entries, so they must be few even where the tables are long.
  sizes_.most_rare = std::min(std::max(sizes_.segments / 8, source.most_rare), 64U);
  sizes_.least_bitmap =
      entries / (source.impacts != nullptr ? routing::column_share : routing::bitmap_share);
}

std::vector<std::uint32_t> TermIndexBlock::place_terms(const IndexSource& source,
                                                       const std::vector<std::uint32_t>& counts,
                                                       std::vector<TermPlace>& places) {
  const bool weighs = source.impacts != nullptr;
  for (TermId term = 0; weighs && term < counts.size(); ++term) {
    // Only among a few items is a term worth more than 1 although all have it.
    if (counts[term] == sizes_.entries && source.all_impacts->ceiling(term) > 1)
      sizes_.everywhere = ~0U;
  }
  std::vector<std::uint32_t> first_postings;
  std::uint32_t rare = 0;
  std::uint32_t postings = 0;
  std::uint32_t bitmaps = 0;
  places.reserve(counts.size());
  for (const std::uint32_t count : counts) {
    TermPlace place = {count, 0};
    const Storage storage = sizes_.storage_of(place);
    if (storage == Storage::rare) place.begin = std::exchange(rare, rare + count);
    if (storage == Storage::bitmap) {
      place.begin = bitmaps++;
      mean_bitmaps_ += static_cast<double>(count) / sizes_.entries;
    }
    if (storage == Storage::list) {
      place.begin = static_cast<std::uint32_t>(first_postings.size());
      first_postings.push_back(std::exchange(postings, postings + count));
    }
    places.push_back(place);
  }
  places_at_ = sections_.add(places.size(), sizeof(TermPlace));
  rare_at_ = sections_.add(rare + TermIndex::pack, sizeof(std::uint32_t));  // It is read in packs.
  list_starts_at_ =
      sections_.add(first_postings.size() * (sizes_.segments + 1), sizeof(std::uint32_t));
  postings_at_ = sections_.add(postings, sizeof(std::uint16_t));
  bitmaps_at_ = sections_.add(std::size_t{bitmaps} * sizes_.bitmap_words(),
                              sizeof(std::uint32_t) * (weighs ? 8 : 1));
  rare_impacts_at_ = sections_.add(weighs ? rare : 0, sizeof(Impact));
  posting_impacts_at_ = sections_.add(weighs ? postings : 0, sizeof(Impact));
  return first_postings;
}

void TermIndexBlock::build(const IndexSource& source, std::uint32_t most_tile_entries,
                           DeviceBuffer<Byte>& memory) {
  const std::uint32_t entries = entries_of(source);
  build(source, segment_size(entries, divide_up(entries, most_tile_entries), most_tile_entries),
        most_tile_entries, memory);
}

void TermIndexBlock::build(const IndexSource& source, std::uint32_t segment_entries,
                           std::uint32_t most_tile_entries, DeviceBuffer<Byte>& memory) {
  cut(source, segment_entries, most_tile_entries);
  const Span<const Group> groups = source.groups;
  const std::size_t vocabulary = source.vocabulary;
  // One allocation for what only the build needs: the groups, the counts and the lists' starts.
  const DeviceBuffer<Byte> scratch(groups.size_bytes() + 2 * vocabulary * sizeof(std::uint32_t));
  auto* const device_groups = groups.empty() ? nullptr : reinterpret_cast<Group*>(scratch.data());
  auto* const device_counts =
      reinterpret_cast<std::uint32_t*>(scratch.data() + groups.size_bytes());
  std::vector<std::uint32_t> counts(vocabulary);
  std::vector<TermPlace> places;
  std::vector<std::uint32_t> first_postings;
  const double steps = visiting_steps(source);
  const Stream stream;

  BuildJob job = {source.headers,
                  source.terms,
                  source.impacts,
                  device_groups,
                  sizes_,
                  device_counts,
                  device_counts + vocabulary,
                  0,
                  Pass::count_terms,
                  {}};
  upload(device_groups, groups.data(), groups.size(), stream);
  clear(device_counts, vocabulary, stream);
  launch_warps(visit_terms, job, sizes_.entries, steps, stream);
  download(counts.data(), device_counts, vocabulary, stream);
  wait_for(stream);

  first_postings = place_terms(source, counts, places);
  groups_at_ = sections_.add(groups.size(), sizeof(Group));
  memory.reserve(bytes());
  job.index = at(memory.data());
  job.lists = static_cast<std::uint32_t>(first_postings.size());
  clear(memory.data(), bytes(), stream);
  upload(job.index.places, places.data(), places.size(), stream);
  upload(device_counts + vocabulary, first_postings.data(), first_postings.size(), stream);
  upload(reinterpret_cast<Group*>(memory.data() + groups_at_), groups.data(), groups.size(),
         stream);
  job.pass = Pass::count_segments;
  launch_warps(visit_terms, job, sizes_.entries, steps, stream);
  launch_warps(start_segments, job, job.lists, 4.0 * job.lists * (sizes_.segments + warp_size),
               stream);
  job.pass = Pass::store;
  launch_warps(visit_terms, job, sizes_.entries, steps, stream);
  wait_for(stream);
}

TermIndex TermIndexBlock::at(const Byte* address) const {
  Byte* const base = const_cast<Byte*>(address);  // Only build() writes through these pointers.
  TermIndex index = sizes_;
  index.places = reinterpret_cast<TermPlace*>(base + places_at_);
  index.rare = reinterpret_cast<std::uint32_t*>(base + rare_at_);
  index.list_starts = reinterpret_cast<std::uint32_t*>(base + list_starts_at_);
  index.postings = reinterpret_cast<std::uint16_t*>(base + postings_at_);
  index.bitmaps = reinterpret_cast<std::uint32_t*>(base + bitmaps_at_);
  index.rare_impacts = base + rare_impacts_at_;
  index.posting_impacts = base + posting_impacts_at_;
  return index;
}

GroupIndex TermIndexBlock::with_groups_at(const Byte* address, std::uint32_t ungrouped) const {
  GroupIndex index{};
  static_cast<TermIndex&>(index) = at(address);
  index.groups = reinterpret_cast<const Group*>(address + groups_at_);
  index.ungrouped = ungrouped;
  return index;
}

}  // namespace cuda
}  // namespace graphcode
