// A warp scans an item's terms and edge list, touching no zeros.
//
// A hash table in shared memory gives each of the item's terms its slot in the query, and an edge
// whose two ends have slots reads one cell of the query's matrix. Every byte of the layout is read
// once, 16 to a lane, so the floor is one pass over it. A usual item's loads are all issued
// before its first lookup, and the next item's header with them.
#include <algorithm>

#include "core/arithmetic.hpp"
#include "impl/catalog.hpp"
#include "impl/cost_model.hpp"
#include "impl/cuda/kernel.hpp"
#include "impl/cuda/layout/sparse.hpp"
#include "impl/cuda/support/threads.cuh"

namespace graphcode {
namespace cuda {
namespace {

struct SparseJob {
  const Byte* layout;
  Score* scores;
  DeviceQuery query;
  std::uint32_t items;
  std::uint32_t warps;  ///< In the grid.
  std::uint32_t slots_per_warp;
};

template <typename T>
struct alignas(pack_bytes) Pack {
  static constexpr std::uint32_t size = pack_bytes / sizeof(T);
  T values[size];
};

/// Marked as read once, which keeps the query's matrix in the cache.
template <typename T>
__device__ Pack<T> load_pack(const uint4* address) {
  const uint4 bits = __ldcs(address);
  Pack<T> pack;
  memcpy(&pack, &bits, sizeof(pack));
  return pack;
}

/// The block's copy of the query's hash table. A bucket of several terms has a slot past the last.
struct BlockTable {
  std::uint16_t heads[SlotTables::buckets];
  TermId terms[2];  // And one for each of the query's terms.

  GRAPHCODE_HOST_DEVICE static std::uint32_t bytes(const DeviceQuery& query) {
    return round_up<std::uint32_t>(sizeof(BlockTable) + query.term_count * sizeof(TermId),
                                   pack_bytes);
  }
};

__device__ void load_table(const DeviceQuery& query, BlockTable& table) {
#pragma unroll 8
  for (unsigned i = threadIdx.x; i < SlotTables::buckets; i += blockDim.x) {
    table.heads[i] = static_cast<std::uint16_t>(min(query.slots.heads[i], query.term_count + 1));
  }
  TermId* const terms = table.terms;
  for (std::uint32_t slot = threadIdx.x; slot <= query.term_count + 1; slot += blockDim.x) {
    terms[slot] = slot - 1 < query.term_count ? query.terms[slot - 1] : no_term;
  }
  __syncthreads();
}

__device__ std::uint32_t search_bucket(const DeviceQuery& query, const TermId* terms, TermId term) {
  std::uint32_t slot = query.slots.heads[SlotTables::bucket_of(term)] % SlotTables::crowded;
  while (slot != 0 && terms[slot] != term) slot = query.slots.next[slot];
  return slot;
}

/// Stores the slots of four terms, and counts those that the query has.
__device__ void find_slots(const DeviceQuery& query, const BlockTable& table,
                           const Pack<TermId>& pack, uint2& stored, Counts& counts) {
  const TermId* const terms = table.terms;
  std::uint32_t slots[4];
  std::uint32_t highest = 0;
#pragma unroll
  for (unsigned i = 0; i < 4; ++i) {
    const std::uint32_t head = table.heads[SlotTables::bucket_of(pack.values[i])];
    highest = max(highest, head);
    slots[i] = terms[head] == pack.values[i] ? head : 0;
  }
  if (highest > query.term_count) {
#pragma unroll
    for (unsigned i = 0; i < 4; ++i) slots[i] = search_bucket(query, terms, pack.values[i]);
  }
  stored = {slots[1] * 0x10000U + slots[0], slots[3] * 0x10000U + slots[2]};
  counts.terms += min(slots[0], 1U) + min(slots[1], 1U) + min(slots[2], 1U) + min(slots[3], 1U);
}

template <typename PackedEdge>
__device__ void count_edges(const DeviceQuery& query, const Byte* slots,
                            const Pack<PackedEdge>& pack, Counts& counts) {
  constexpr unsigned size = Pack<PackedEdge>::size;
  std::uint32_t rows[size];
  std::uint32_t columns[size];
  std::uint32_t any_shared = 0;
#pragma unroll
  for (unsigned i = 0; i < size; ++i) {
    rows[i] = *reinterpret_cast<const std::uint16_t*>(slots + pack.values[i].from_offset());
    columns[i] = *reinterpret_cast<const std::uint16_t*>(slots + pack.values[i].to_offset());
    any_shared += rows[i] * columns[i];
  }
  if (any_shared == 0) return;
#pragma unroll
  for (unsigned i = 0; i < size; ++i) {
    const std::uint32_t cell =
        __ldg(query.slots.matrix + (rows[i] * (query.term_count + 1) + columns[i]));
    counts.edges += min(cell, 1U);
    counts.types += pack.values[i].has_type(cell) ? 1 : 0;
  }
}

template <typename PackedEdge>
__device__ Score score_record(const SparseJob& job, const RecordHeader& header,
                              const BlockTable& table, Byte* slots) {
  const auto term_packs = divide_up<std::uint32_t>(header.terms, Pack<TermId>::size);
  const auto edge_packs = divide_up<std::uint32_t>(header.edges, Pack<PackedEdge>::size);
  const uint4* const terms = reinterpret_cast<const uint4*>(job.layout + header.offset) + lane();
  const uint4* edges = terms + term_packs;
  auto edges_left = static_cast<int>(edge_packs - lane());
  Pack<PackedEdge> first;
  Pack<PackedEdge> second;
  const auto load_edges = [&] {
    if (edges_left > 0) first = load_pack<PackedEdge>(edges);
    if (edges_left > static_cast<int>(warp_size)) second = load_pack<PackedEdge>(edges + warp_size);
  };
  load_edges();
  Counts counts;
#pragma unroll 1
  for (std::uint32_t i = 0; i + lane() < term_packs; i += warp_size) {
    find_slots(job.query, table, load_pack<TermId>(terms + i),
               reinterpret_cast<uint2*>(slots)[i + lane()], counts);
  }
  __syncwarp();
#pragma unroll 1
  while (edges_left > 0) {
    count_edges(job.query, slots, first, counts);
    if (edges_left <= static_cast<int>(warp_size)) break;
    count_edges(job.query, slots, second, counts);
    edges += 2 * warp_size;
    edges_left -= 2 * static_cast<int>(warp_size);
    load_edges();
  }
  __syncwarp();
  return counts.over_warp();
}

template <typename PackedEdge>
__global__ void scan_records(SparseJob job) {
  auto& table = *shared_memory<BlockTable>();
  Byte* const slots = shared_memory<Byte>() + BlockTable::bytes(job.query) +
                      warp_in_block() * job.slots_per_warp * sizeof(std::uint16_t);
  load_table(job.query, table);
  const auto* const headers = reinterpret_cast<const RecordHeader*>(job.layout);
  auto i = static_cast<std::uint32_t>(warp_in_grid());
  if (i >= job.items) return;
  for (RecordHeader next = headers[i];; i += job.warps) {
    const RecordHeader header = next;
    const bool more = job.items - i > job.warps;
    if (more) next = headers[i + job.warps];
    const Score score = score_record<PackedEdge>(job, header, table, slots);
    if (lane() == 0) job.scores[i] = score;
    if (!more) return;
  }
}

class SparseKernel : public Kernel {
 public:
  explicit SparseKernel(const Options& options)
      : narrow_(scan_records<NarrowEdge>, options), wide_(scan_records<WideEdge>, options) {}

  std::unique_ptr<Layout> lay_out(CollectionView items) override {
    return std::make_unique<SparseLayout>(items);
  }
  Tables tables() const override { return Tables::slots; }
  std::size_t scanned_bytes(const Layout& layout) const override { return layout.bytes(); }

  void score(const Layout& layout, const ScoreJob& job, cudaStream_t stream) override {
    const auto& sparse = static_cast<const SparseLayout&>(layout);
    const Launcher<SparseJob>& launcher = sparse.has_wide_edges() ? wide_ : narrow_;
    const std::uint32_t slots = round_up(sparse.most_terms(), 8U);
    Shape shape = launcher.warp_per_item(layout.items(), BlockTable::bytes(job.query),
                                         slots * sizeof(std::uint16_t));
    // Every block copies the table, so there are only as many as run at once.
    shape.blocks =
        std::min(shape.blocks, launcher.resident_blocks(shape.threads, shape.shared_bytes));
    const auto warps =
        static_cast<std::uint32_t>(launcher.grid_of(shape) * shape.threads / warp_size);
    launcher(shape, stream,
             {job.layout, job.scores, job.query, static_cast<std::uint32_t>(layout.items()), warps,
              slots});
  }

 private:
  Launcher<SparseJob> narrow_;
  Launcher<SparseJob> wide_;
};

}  // namespace
}  // namespace cuda

VariantInfo cuda_sparse() {
  VariantInfo info =
      cuda::kernel_variant(catalog_entry("cuda/sparse"), cuda::make_kernel<cuda::SparseKernel>,
                           cuda::SparseLayout::bytes_for);
  CostModel cost;
  cost.start = 0.5;
  cost.prepare_per_entry = 12e-9;
  cost.per_query = 20e-6;
  cost.query_per_entry = 2e-12;
  cost.tied_query_per_entry = 2e-12;
  cost.per_ranked_item = 0.2e-9;
  info.cost = cost;
  return info;
}

}  // namespace graphcode
