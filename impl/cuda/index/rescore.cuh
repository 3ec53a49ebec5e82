// A block scores its candidates in full from their rows, and keeps the best.
//
// The candidates' terms are numbered through, one per thread, and a warp then shares out the rows
// of the terms that the query has. So neither a large item nor a long row holds the others up.
#pragma once

#include "core/arithmetic.hpp"
#include "impl/cuda/index/term_table.cuh"

namespace graphcode {
namespace cuda {

struct Rescoring {
  TermTable table;
  union {
    std::uint32_t starts[Candidates::capacity + 1];  ///< Of each candidate, among all their terms.
    Hit merged[routing::most_single_top];
  };
  std::uint32_t terms[Candidates::capacity];
  std::uint32_t edges[Candidates::capacity];
  std::uint32_t types[Candidates::capacity];

  __device__ Score score(std::uint32_t i) const { return make_score(terms[i], edges[i], types[i]); }
};

/// As TermTable::find_cell(), where the table holds only the terms.
__device__ inline std::uint32_t search_cell(const TermTable& table, std::uint32_t from,
                                            TermId target, const QueryView& query) {
  const std::uint32_t to = table.find(target, query);
  if (to == TermTable::absent || query.edge_count == 0) return 0;
  const auto key_of = [](const Edge& edge) { return std::uint32_t{edge.from} << 16U | edge.to; };
  const std::uint32_t key = from << 16U | to;
  const Edge* found = query.edges;
#pragma unroll 1
  for (std::uint32_t count = query.edge_count; count > 1; count -= count / 2) {
    if (key_of(found[count / 2]) <= key) found += count / 2;
  }
  return key_of(*found) == key ? found->type : 0;
}

/// A candidate's row for one of the query's terms.
struct SharedRow {
  static_assert(Candidates::capacity <= 1U << 16U && max_item_terms <= 1U << 16U,
                "both halves of `owner` have 16 bits");

  std::uint64_t first_edge;
  std::uint32_t length;
  std::uint32_t first_term;  ///< Of the candidate.
  std::uint32_t owner;  ///< The candidate's number, and below it the term's place in the query.
};

/// A warp scores its lanes' rows, one edge per lane.
template <unsigned LoadsAtOnce>
__device__ void score_rows(const ItemRows& rows, const QueryView& query, const SharedRow& row,
                           bool table_has_edges, Rescoring& work) {
  const std::uint32_t end = warp_running_sum(row.length);
  const std::uint32_t total = __shfl_sync(all_lanes, end, warp_size - 1);
  const unsigned long long origin = row.first_edge - (end - row.length);
  for (std::uint32_t first = 0; first < total; first += LoadsAtOnce * warp_size) {
    std::uint32_t edges[LoadsAtOnce];
    std::uint32_t targets[LoadsAtOnce];
    std::uint32_t owners[LoadsAtOnce];
#pragma unroll
    for (unsigned j = 0; j < LoadsAtOnce; ++j) {
      if (first + j * warp_size >= total) break;
      const std::uint32_t number = min(first + j * warp_size + lane(), total - 1);
      int source = 0;
#pragma unroll
      for (int step = warp_size / 2; step > 0; step /= 2) {
        if (__shfl_sync(all_lanes, end, source + step - 1) <= number) source += step;
      }
      edges[j] = rows.edge(__shfl_sync(all_lanes, origin, source) + number);
      targets[j] = __shfl_sync(all_lanes, row.first_term, source);
      owners[j] = __shfl_sync(all_lanes, row.owner, source);
    }
#pragma unroll
    for (unsigned j = 0; j < LoadsAtOnce; ++j) {
      if (first + j * warp_size >= total) break;
      targets[j] = __ldg(rows.terms + targets[j] + ItemRows::target_of(edges[j]));
    }
#pragma unroll
    for (unsigned j = 0; j < LoadsAtOnce; ++j) {
      if (first + j * warp_size + lane() >= total) break;
      const std::uint32_t from = owners[j] & 0xFFFFU;
      const std::uint32_t cell = table_has_edges ? work.table.find_cell(from, targets[j], query)
                                                 : search_cell(work.table, from, targets[j], query);
      if (cell == 0) continue;
      atomicAdd(work.edges + (owners[j] >> 16U), 1);
      if (cell == rows.type_of(edges[j])) atomicAdd(work.types + (owners[j] >> 16U), 1);
    }
  }
}

/// Starts to load what rescoring an item will read, or the start of it.
__device__ inline void prefetch_item(const ItemRows& rows, const RowHeader& header) {
  constexpr std::uint32_t most_terms = 512;
  constexpr std::uint32_t edges_per_term = 2;
  const std::uint32_t terms = min(header.terms, most_terms);
  const auto prefetch_part = [](const void* array, bool wide, std::uint64_t first,
                                std::uint32_t count) {
    const unsigned halves = wide ? 2 : 1;
    prefetch(static_cast<const std::uint16_t*>(array) + first * halves, count * halves);
  };
  prefetch(rows.terms + header.first_term, terms);
  prefetch_part(rows.row_ends, rows.wide_rows, header.first_term, terms);
  prefetch_part(rows.edges, rows.wide_edges, header.first_edge, terms * edges_per_term);
}

/// The terms of a 16-byte load.
constexpr unsigned terms_per_load = 4;

/// Numbers the candidates' terms through in units of `Unit`, and sets their scores to zero. Units
/// of several terms start where a load can.
template <unsigned Unit>
__device__ void number_terms(const ItemRows& rows, const ItemIndex* items, std::uint32_t count,
                             Rescoring& work) {
  std::uint32_t total = 0;
  const bool one_warp = count <= warp_size;
  for (std::uint32_t i = threadIdx.x; i - (one_warp ? lane() : threadIdx.x) < count;
       i += blockDim.x) {
    const RowHeader header = i < count ? rows.headers[items[i]] : RowHeader{};
    const std::uint32_t units =
        divide_up(header.terms + (Unit > 1 ? header.first_term % terms_per_load : 0), Unit);
    const BlockSum sum = one_warp ? BlockSum{warp_running_sum(units) - units, 0} : block_sum(units);
    if (i < count) {
      work.starts[i + 1] = total + sum.before + units;
      work.terms[i] = work.edges[i] = work.types[i] = 0;
      if (Unit > 1) prefetch_item(rows, header);
    }
    total += sum.total;
  }
  if (threadIdx.x == 0) work.starts[0] = 0;
  __syncthreads();
}

/// The row of a candidate's term, whose place in the query is still to be added to `owner`.
__device__ inline SharedRow row_of(const ItemRows& rows, const RowHeader& header,
                                   std::uint32_t candidate, std::uint32_t place) {
  const std::uint32_t begin = place == 0 ? 0 : rows.row_end(header.first_term + place - 1);
  const std::uint32_t end = rows.row_end(header.first_term + place);
  return {header.first_edge + begin, end - begin, header.first_term, candidate << 16U};
}

/// Leaves the scores of a few `items` in `work`, whose table is filled, in the least time: one
/// thread per term, with neighbouring terms in different warps. Every thread calls it.
__device__ inline void rescore_few(const ItemRows& rows, const QueryView& query,
                                   const ItemIndex* items, std::uint32_t count, Rescoring& work) {
  number_terms<1>(rows, items, count, work);
  const std::uint32_t total = work.starts[count];
  // Spare warps would only compete for the multiprocessor. Long rows, as the query suggests, need
  // more.
  const std::uint32_t mean_row = query.edge_count / max(query.term_count, 1U);
  const std::uint32_t warps =
      min(divide_up(total, warp_size) * (1 + mean_row / 3), warps_in_block());
  for (std::uint32_t first = warp_in_block(); first < total && warp_in_block() < warps;
       first += warps * warp_size) {
    const std::uint32_t number = first + lane() * warps;
    SharedRow row = {};
    if (number < total) {
      const std::uint32_t candidate = last_not_above<Candidates::bits>(work.starts, count, number);
      const RowHeader header = rows.headers[items[candidate]];
      const std::uint32_t place = number - work.starts[candidate];
      const TermId term = __ldg(rows.terms + header.first_term + place);
      row = row_of(rows, header, candidate, place);
      const std::uint32_t from = work.table.find(term, query);
      if (from != TermTable::absent) atomicAdd(work.terms + candidate, 1);
      row.owner |= from;
      if (from == TermTable::absent) row.length = 0;
    }
    score_rows<4>(rows, query, row, /*table_has_edges=*/false, work);
  }
  __syncthreads();
}

/// A warp's terms that the query may have, which wait until each lane can have one.
struct SharedTerms {
  static constexpr std::uint32_t capacity = 2 * warp_size;

  std::uint32_t entries[capacity];  ///< A candidate's number, and below it the term's place there.

  /// Scores the rows of up to 32 entries from `first` on.
  template <typename OnShared>
  __device__ void score(const ItemRows& rows, const QueryView& query, const ItemIndex* items,
                        std::uint32_t first, std::uint32_t last, Rescoring& work,
                        OnShared on_shared) {
    __syncwarp();
    SharedRow row = {};
    if (first + lane() < last) {
      const std::uint32_t candidate = entries[first + lane()] >> 16U;
      const std::uint32_t place = entries[first + lane()] & 0xFFFFU;
      row = row_of(rows, rows.headers[items[candidate]], candidate, place);
      const std::uint32_t from = work.table.find(__ldg(rows.terms + row.first_term + place), query);
      row.owner |= from;
      if (from == TermTable::absent) {
        row.length = 0;
      } else {
        atomicAdd(work.terms + candidate, 1);
        on_shared(candidate, row.first_term + place, from);
      }
    }
    score_rows<2>(rows, query, row, TermTable::has_room_for_edges(query), work);
    __syncwarp();
  }
};

/// Those of eight terms of a candidate that the query may have.
struct LikelyTerms {
  static constexpr unsigned unit = 2 * terms_per_load;

  std::uint32_t first;  ///< As in SharedTerms::entries.
  std::uint32_t mask;
};

__device__ inline LikelyTerms likely_terms(const ItemRows& rows, const ItemIndex* items,
                                           std::uint32_t count, std::uint32_t number,
                                           const Rescoring& work) {
  const std::uint32_t candidate = last_not_above<Candidates::bits>(work.starts, count, number);
  const RowHeader header = rows.headers[items[candidate]];
  const std::uint32_t first = (number - work.starts[candidate]) * LikelyTerms::unit;
  const std::uint32_t skipped = header.first_term % terms_per_load;
  const auto* const loads =
      reinterpret_cast<const uint4*>(rows.terms + (header.first_term - skipped + first));
  const uint4 a = __ldg(loads);
  const uint4 b = __ldg(loads + 1);
  const TermId terms[] = {a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w};
  std::uint32_t mask = 0;
#pragma unroll
  for (unsigned j = 0; j < LikelyTerms::unit; ++j)
    mask |= work.table.may_have(terms[j]) ? 1U << j : 0;
  mask &= __funnelshift_lc(~0U, 0, header.terms + skipped - first);
  return {(candidate << 16U) + first - skipped, first == 0 ? mask >> skipped << skipped : mask};
}

/// The same as rescore_few(), with the least work: a thread looks eight terms up at once, and a
/// warp collects the likely ones in its `waiting` list. For each shared one, `on_shared` gets the
/// candidate's number, and the term's places in the rows and in the query.
template <typename OnShared>
__device__ void rescore_many(const ItemRows& rows, const QueryView& query, const ItemIndex* items,
                             std::uint32_t count, Rescoring& work, SharedTerms& waiting,
                             OnShared on_shared) {
  number_terms<LikelyTerms::unit>(rows, items, count, work);
  const std::uint32_t total = work.starts[count];
  // An item like the query has many rows to score. If there is little else, all warps share them.
  const bool spreads = total <= blockDim.x / 2;
  const std::uint32_t own = spreads ? lane() * warps_in_block() : lane();
  std::uint32_t next = spreads ? warp_in_block() : threadIdx.x - lane();
  LikelyTerms likely = {};
  std::uint32_t unlisted = 0;  // In the masks of all lanes.
  std::uint32_t held = 0;
  while (next < total || held != 0 || unlisted != 0) {
    if (unlisted == 0 && next < total) {
      if (next + own < total) likely = likely_terms(rows, items, count, next + own, work);
      next += blockDim.x;
    }
    const std::uint32_t end = held + warp_running_sum(__popc(likely.mask));
    for (std::uint32_t place = end - __popc(likely.mask);
         likely.mask != 0 && place < SharedTerms::capacity; likely.mask &= likely.mask - 1) {
      waiting.entries[place++] = likely.first + __ffs(static_cast<int>(likely.mask)) - 1;
    }
    const std::uint32_t wanted = __shfl_sync(all_lanes, end, warp_size - 1);
    held = min(wanted, std::uint32_t{SharedTerms::capacity});
    unlisted = wanted - held;
    while (held >= (next < total ? warp_size : 1)) {
      const std::uint32_t first = max(held, warp_size) - warp_size;
      waiting.score(rows, query, items, first, held, work, on_shared);
      held = first;
    }
  }
  __syncthreads();
}

}  // namespace cuda
}  // namespace graphcode
