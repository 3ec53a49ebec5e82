// Streams a collection through a GPU that cannot hold it, with any CUDA variant's kernel.
//
// The parts' layouts wait in pinned host memory. The GPU has two slots: while the kernel ranks the
// part in one, for every query of the batch, the next part is copied into the other. Every search
// copies every part, so the floor is the layout's size over the host-to-device bandwidth.
#include <algorithm>
#include <array>
#include <deque>

#include "core/merge.hpp"
#include "core/quantities.hpp"
#include "graphcode/errors.hpp"
#include "impl/catalog.hpp"
#include "impl/cuda/options.hpp"
#include "impl/cuda/ranker.hpp"
#include "impl/cuda/support/device.hpp"
#include "impl/sharded/options.hpp"
#include "impl/sharded/parts.hpp"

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

  /// Large parts fill the GPU, but the first copy and the last kernel overlap with nothing.
  std::uint64_t slot_budget(std::uint64_t total, std::uint64_t limit) const {
    const std::uint64_t wanted = std::clamp<std::uint64_t>(total / 4, 16 << 20, 512 << 20);
    return std::min(wanted, (std::max(limit, fixed_) - fixed_) / 2);
  }

 private:
  const VariantInfo& inner_;
  Options options_;
  std::uint64_t fixed_;
};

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
    cuda::use_gpu(gpu_);
    const std::uint64_t free = cuda::free_device_bytes();
    limit_ = options.has("memory_limit") ? std::min(options.bytes("memory_limit"), free) : free;
    const Needs needs(items, options);
    if (needs.fixed() > limit_) refuse(needs.fixed());
    // An index's size is known only once it is built, so its parts may have to shrink.
    for (std::uint64_t budget = needs.slot_budget(needs(items), limit_);; budget /= 2) {
      device_.reset();
      device_ = std::make_unique<Device>(make, options.with_defaults(inner.options));
      lay_out(split_to_fit(items, budget, needs));
      const std::uint64_t needed =
          std::max(needs.fixed(), device_bytes()) + slot_bytes(0) + slot_bytes(1);
      if (needed <= limit_) break;
      if (parts_.size() == items.size()) refuse(needed);
    }
    store_parts();
  }

  void search(Span<const Query> queries, std::size_t top, Rankings& out,
              PhaseTimes* phases) override {
    cuda::use_gpu(gpu_);
    for (std::size_t i = 0; i < slot_count; ++i) start_copy(i);
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      PhaseClock waiting(phases);
      slot(i).filled.wait();
      waiting.lap(&PhaseTimes::upload);
      device_->ranker.rank({*parts_[i].layout, slot(i).memory.data()}, queries, top,
                           parts_[i].rankings, phases);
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
    for (const Part& part : parts_) bytes.streamed += part.layout->bytes();
    bytes.host = bytes.streamed;
    bytes.device = device_bytes();
    return bytes;
  }

 private:
  static constexpr std::size_t slot_count = 2;

  struct Part {
    std::unique_ptr<cuda::Layout> layout;
    cuda::PinnedBuffer<Byte> bytes;
    Rankings rankings;
  };

  struct Slot {
    cuda::DeviceBuffer<Byte> memory;
    cuda::Event filled;
  };

  /// What can be made only once the GPU is chosen.
  struct Device {
    Device(const cuda::MakeKernel& make, const Options& options) : ranker(make, options) {}

    std::array<Slot, slot_count> slots;
    cuda::Ranker ranker;
    cuda::Stream copies;
  };

  Slot& slot(std::size_t part) { return device_->slots[part % slot_count]; }

  std::uint64_t device_bytes() const {
    std::uint64_t bytes = device_->ranker.working_bytes();
    for (const Slot& each : device_->slots) bytes += each.memory.bytes();
    return bytes;
  }

  [[noreturn]] void refuse(std::uint64_t needed) const {
    throw OutOfMemory("needs " + format_bytes(needed) +
                      " of GPU memory even in parts, and may use " + format_bytes(limit_));
  }

  void lay_out(const std::vector<CollectionView>& views) {
    parts_.clear();
    ranked_.clear();
    for (const CollectionView& view : views) {
      parts_.emplace_back().layout = device_->ranker.lay_out(view);
      ranked_.push_back({&parts_.back().rankings, view.first() - views[0].first()});
    }
  }

  std::size_t slot_bytes(std::size_t number) const {
    std::size_t largest = 0;
    for (std::size_t i = number; i < parts_.size(); i += slot_count) {
      largest = std::max(largest, parts_[i].layout->bytes());
    }
    return largest;
  }

  void store_parts() {
    for (std::size_t i = 0; i < slot_count; ++i) slot(i).memory.reserve(slot_bytes(i));
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      parts_[i].bytes.reserve(parts_[i].layout->bytes());
      cuda::store_layout(*parts_[i].layout, parts_[i].bytes.data(), slot(i).memory.data());
    }
  }

  void start_copy(std::size_t part) {
    if (part >= parts_.size()) return;
    cuda::upload(slot(part).memory.data(), parts_[part].bytes.data(), parts_[part].bytes.size(),
                 device_->copies);
    slot(part).filled.record(device_->copies);
  }

  unsigned gpu_ = 0;
  std::uint64_t limit_ = 0;
  std::deque<Part> parts_;
  std::vector<RankedPart> ranked_;
  std::unique_ptr<Device> device_;
};

Footprint estimate(CollectionView items, const Options& options) {
  const Needs needs(items, options);
  const std::uint64_t limit = options.has("memory_limit") ? options.bytes("memory_limit") : ~0ULL;
  Footprint bytes;
  bytes.host = bytes.streamed = needs(items);
  bytes.device = needs.fixed() + std::min(bytes.host, 2 * needs.slot_budget(bytes.host, limit));
  return bytes;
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
