// Streams a collection through a GPU that cannot hold it, with any CUDA variant's kernel.
//
// The shards' layouts wait in pinned host memory. The GPU has two slots: while the kernel ranks the
// shard in one, for every query of the batch, the next shard is copied into the other. Every search
// copies every shard, so the floor is the layout's size over the host-to-device bandwidth.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <deque>

#include "core/limits.hpp"
#include "core/merge.hpp"
#include "core/quantities.hpp"
#include "graphcode/errors.hpp"
#include "impl/catalog.hpp"
#include "impl/cuda/options.hpp"
#include "impl/cuda/ranker.hpp"
#include "impl/cuda/support/device.hpp"
#include "impl/sharded/host_blocks.hpp"
#include "impl/sharded/options.hpp"
#include "impl/sharded/split.hpp"

namespace graphcode {
namespace sharded {
namespace {

using cuda::Byte;

/// What a kernel needs for some items, and whatever their number.
class Needs {
 public:
  Needs(CollectionView items, const Options& options)
      : inner_(inner_variant(options.text("of"))), options_(options.with_defaults(inner_.options)) {
    fixed_ = inner_.estimate(items.slice(0, 0), options_).device;
  }

  std::uint64_t fixed() const { return fixed_; }
  std::uint64_t operator()(CollectionView items) const {
    return std::max(inner_.estimate(items, options_).device, fixed_) - fixed_;
  }

  /// Large shards fill the GPU, but the first copy and the last kernel overlap with nothing.
  std::uint64_t slot_budget(std::uint64_t total, std::uint64_t limit) const {
    const std::uint64_t wanted = std::clamp<std::uint64_t>(total / 4, 16 << 20, 512 << 20);
    return std::min(wanted, (std::max(limit, fixed_) - fixed_) / 2);
  }

  /// Every layout stays in host memory. What building one took is freed once it is stored there.
  Footprint footprint(CollectionView items, std::uint64_t limit) const {
    Footprint bytes;
    bytes.streamed = (*this)(items);
    const std::uint64_t slot = slot_budget(bytes.streamed, limit);
    const std::uint64_t building = inner_.estimate(items, options_).host;
    bytes.host = std::max(bytes.streamed, building) + std::min({bytes.streamed, building, slot});
    bytes.device = fixed_ + std::min(bytes.streamed, 2 * slot);
    return bytes;
  }

 private:
  const VariantInfo& inner_;
  Options options_;
  std::uint64_t fixed_;
};

std::uint64_t given_limit(const Options& options) {
  return options.has("memory_limit") ? options.bytes("memory_limit") : ~std::uint64_t{0};
}

/// An integrated GPU shares the host's memory with the stored layouts. There CUDA's own figure also
/// leaves out the file cache, which the kernel gives up on demand.
std::uint64_t free_gpu_bytes(unsigned gpu, std::uint64_t stored_bytes) {
  int integrated = 0;
  cuda::check(cudaDeviceGetAttribute(&integrated, cudaDevAttrIntegrated, static_cast<int>(gpu)),
              "reading the GPU's properties");
  if (integrated == 0) return cuda::free_device_bytes();
  return std::max(available_memory(), stored_bytes) - stored_bytes;
}

class StreamVariant : public Variant {
 public:
  void prepare(CollectionView items, const Options& options) override {
    const VariantInfo& inner = inner_variant(options.text("of"));
    const std::string skip_reason = inner.skip_reason();
    if (!skip_reason.empty()) throw Unsupported(skip_reason);
    const cuda::MakeKernel make = cuda::kernel_of(inner);
    if (!make)
      throw Unsupported("'of' must name a CUDA variant, and " + inner.name + " is not one");
    gpu_ = cuda::chosen_gpu(options);
    const cuda::GpuScope scope(gpu_);
    const Needs needs(items, options);
    limit_ = std::min(given_limit(options), free_gpu_bytes(gpu_, needs(items)));
    if (needs.fixed() > limit_) refuse(needs.fixed());
    // An index's size is known only once it is built, so its shards may have to shrink.
    for (std::uint64_t budget = needs.slot_budget(needs(items), limit_);; budget /= 2) {
      state_.reset();
      state_ = std::make_unique<GpuState>(make, options.with_defaults(inner.options));
      lay_out(split_to_fit(items, budget, needs));
      const std::uint64_t needed =
          std::max(needs.fixed(), device_bytes()) + slot_bytes(0) + slot_bytes(1);
      if (needed <= limit_) break;
      if (shards_.size() == items.size()) refuse(needed);
    }
    store_shards(items.size());
  }

  void search(Span<const Query> queries, std::size_t top, Rankings& out,
              PhaseTimes* phases) override {
    const cuda::GpuScope scope(gpu_);
    for (std::size_t i = 0; i < slot_count; ++i) start_copy(i);
    for (std::size_t i = 0; i < shards_.size(); ++i) {
      PhaseClock waiting(phases);
      slot(i).filled.wait();
      waiting.lap(&PhaseTimes::upload);
      state_->ranker.rank({*shards_[i].layout, slot(i).memory.data()}, queries, top,
                          shards_[i].rankings, phases);
      start_copy(i + slot_count);
    }
    // The tables of a huge query may have passed what was set aside.
    if (device_bytes() > limit_) refuse(device_bytes());
    PhaseClock merging(phases);
    merge_parts(ranked_, queries.size(), top, out);
    merging.lap(&PhaseTimes::order);
  }

  Footprint footprint() const override {
    Footprint bytes;
    for (const Shard& shard : shards_) bytes.streamed += shard.layout->bytes();
    bytes.host = bytes.streamed;
    bytes.device = device_bytes();
    return bytes;
  }

 private:
  static constexpr std::size_t slot_count = 2;

  struct Shard {
    std::unique_ptr<cuda::Layout> layout;
    std::shared_ptr<void> stored;
    Rankings rankings;
  };

  struct Slot {
    cuda::DeviceBuffer<Byte> memory;
    cuda::Event filled;
  };

  /// What can be made only once the GPU is chosen.
  struct GpuState {
    GpuState(const cuda::MakeKernel& make, const Options& options) : ranker(make, options) {}

    std::array<Slot, slot_count> slots;
    cuda::Ranker ranker;
    cuda::Stream copies;
  };

  Slot& slot(std::size_t shard) { return state_->slots[shard % slot_count]; }

  std::uint64_t device_bytes() const {
    std::uint64_t bytes = state_->ranker.working_bytes();
    for (const Slot& each : state_->slots) bytes += each.memory.bytes();
    return bytes;
  }

  [[noreturn]] void refuse(std::uint64_t needed) const {
    throw OutOfMemory(fmt::format("needs {} of GPU memory even in shards, and may use {}",
                                  format_bytes(needed), format_bytes(limit_)));
  }

  void lay_out(const std::vector<CollectionView>& views) {
    shards_.clear();
    ranked_.clear();
    for (const CollectionView& view : views) {
      shards_.emplace_back().layout = state_->ranker.lay_out(view);
      ranked_.push_back({&shards_.back().rankings, view.first() - views[0].first()});
    }
  }

  std::size_t slot_bytes(std::size_t number) const {
    std::size_t largest = 0;
    for (std::size_t i = number; i < shards_.size(); i += slot_count) {
      largest = std::max(largest, shards_[i].layout->bytes());
    }
    return largest;
  }

  void store_shards(std::size_t items) {
    for (std::size_t i = 0; i < slot_count; ++i) slot(i).memory.reserve(slot_bytes(i));
    std::vector<std::size_t> sizes;
    sizes.reserve(shards_.size());
    for (const Shard& shard : shards_) sizes.push_back(shard.layout->bytes());
    // A search pins its query's tables and its rankings.
    const std::size_t for_searching = (std::size_t{4} << 20U) + items * sizeof(Hit);
    const HostBlocks blocks = allocate_blocks(sizes, for_searching, cuda::allocate_pinned);
    for (std::size_t i = 0; i < shards_.size(); ++i) {
      shards_[i].stored = blocks[i];
      cuda::store_layout(*shards_[i].layout, static_cast<Byte*>(blocks[i].get()),
                         slot(i).memory.data());
    }
  }

  void start_copy(std::size_t shard) {
    if (shard >= shards_.size()) return;
    cuda::upload(slot(shard).memory.data(), static_cast<const Byte*>(shards_[shard].stored.get()),
                 shards_[shard].layout->bytes(), state_->copies);
    slot(shard).filled.record(state_->copies);
  }

  unsigned gpu_ = 0;
  std::uint64_t limit_ = 0;
  std::deque<Shard> shards_;
  std::vector<RankedPart> ranked_;
  std::unique_ptr<GpuState> state_;
};

Footprint estimate(CollectionView items, const Options& options) {
  return Needs(items, options).footprint(items, given_limit(options));
}

}  // namespace
}  // namespace sharded

VariantInfo sharded_stream() {
  VariantInfo info = catalog_entry("sharded/stream");
  info.make = [] { return std::make_unique<sharded::StreamVariant>(); };
  info.skip_reason = cuda::gpu_skip_reason;
  info.estimate = sharded::estimate;
  return info;
}

}  // namespace graphcode
