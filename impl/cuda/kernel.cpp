// Makes a variant of a kernel, with its whole layout resident on one GPU.
#include "impl/cuda/kernel.hpp"

#include <numeric>
#include <utility>

#include "impl/cuda/options.hpp"
#include "impl/cuda/order/counting_order.hpp"
#include "impl/cuda/order/host_order.hpp"
#include "impl/cuda/ranker.hpp"
#include "impl/cuda/support/device.hpp"

namespace graphcode::cuda {
namespace {

class ResidentVariant : public Variant {
 public:
  explicit ResidentVariant(MakeKernel make) : make_(std::move(make)) {}

  const MakeKernel& kernel_maker() const { return make_; }

  void prepare(CollectionView items, const Options& options) override {
    gpu_ = chosen_gpu(options);
    use_gpu(gpu_);
    ranker_ = std::make_unique<Ranker>(make_, options);
    layout_ = ranker_->lay_out(items);
    memory_.reserve(layout_->bytes());
    upload_layout(*layout_, memory_.data());
  }

  void search(Span<const Query> queries, std::size_t top, Rankings& out,
              PhaseTimes* phases) override {
    use_gpu(gpu_);
    ranker_->rank({*layout_, memory_.data()}, queries, top, out, phases);
  }

  Footprint footprint() const override {
    Footprint bytes;
    bytes.device = memory_.bytes() + ranker_->working_bytes();
    bytes.scanned = ranker_->kernel().scanned_bytes(*layout_);
    return bytes;
  }

 private:
  MakeKernel make_;
  unsigned gpu_ = 0;
  DeviceBuffer<Byte> memory_;
  std::unique_ptr<Layout> layout_;
  std::unique_ptr<Ranker> ranker_;
};

}  // namespace

std::vector<std::size_t> Kernel::rank_directly(const Placed& /*placed*/, Span<const Query> queries,
                                               Rankings& /*out*/, PhaseTimes* /*phases*/) {
  std::vector<std::size_t> all(queries.size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

std::unique_ptr<Ordering> Kernel::make_ordering(const Options& options) {
  if (options.has("sort") && options.text("sort") == "host") return std::make_unique<HostOrder>();
  return std::make_unique<CountingOrder>();
}

VariantInfo kernel_variant(std::string name, std::string idea, std::vector<OptionSpec> options,
                           MakeKernel make, EstimateBytes estimate) {
  VariantInfo info;
  info.name = std::move(name);
  info.idea = std::move(idea);
  info.options = std::move(options);
  info.options.push_back(gpu_option());
  info.uses_gpu = true;
  info.make = [make = std::move(make)] { return std::make_unique<ResidentVariant>(make); };
  info.skip_reason = gpu_skip_reason;
  info.estimate = [estimate = std::move(estimate)](CollectionView items, const Options&) {
    Footprint bytes;
    bytes.device = estimate(items) + Ranker::estimate_working_bytes(items.size());
    return bytes;
  };
  return info;
}

MakeKernel kernel_of(const VariantInfo& info) {
  const std::unique_ptr<Variant> variant = info.make ? info.make() : nullptr;
  const auto* const resident = dynamic_cast<const ResidentVariant*>(variant.get());
  return resident == nullptr ? MakeKernel() : resident->kernel_maker();
}

}  // namespace graphcode::cuda
