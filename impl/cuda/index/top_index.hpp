// All that a top k needs: the items' rows, the term index of the items, and that of their groups.
#pragma once

#include <array>

#include "impl/cuda/index/term_index.hpp"

namespace graphcode {
namespace cuda {

struct TopIndexOptions {
  std::uint32_t tile_entries;  ///< The `tile` option.
  bool forces_groups = false;  ///< Otherwise it has them only where they save time.
};

/// It builds itself on the current GPU, and stays there unless it is streamed.
class TopIndex : public Layout {
 public:
  /// False where no item could be skipped, or where the terms are too many to number in 32 bits.
  static bool suits(CollectionView items);
  static std::uint64_t estimate_bytes(CollectionView items);
  /// The host memory that building takes, apart from the buffers for uploading.
  static std::uint64_t estimate_host_bytes(CollectionView items);

  TopIndex(CollectionView items, const TopIndexOptions& options);

  /// The index where it was built.
  TopView view() const;

  /// Frees the GPU's memory. write() then gives the bytes for at().
  void move_to_host();
  std::size_t bytes() const override;
  void write(LayoutSink& sink) override;
  TopView at(const Byte* address) const;

 private:
  TopView view_of(const Byte* rows, const Byte* by_item, const Byte* by_group) const;

  struct Block {
    TermIndexBlock block;
    std::unique_ptr<DeviceBuffer<Byte>> device = std::make_unique<DeviceBuffer<Byte>>();
    std::vector<Byte> host;
  };

  RowLayout rows_;
  std::unique_ptr<DeviceBuffer<Byte>> device_rows_;
  Block by_item_;
  Block by_group_;
  std::uint32_t ungrouped_ = 0;
  WorkBounds bounds_;
};

}  // namespace cuda
}  // namespace graphcode
