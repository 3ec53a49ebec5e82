#pragma once

#include "impl/cuda/kernel.hpp"

namespace graphcode::cuda {

/// A variant in which kernel_of() finds a kernel, so that sharded/stream can run it.
class KernelSource {
 public:
  virtual ~KernelSource() = default;
  virtual MakeKernel kernel_maker() const = 0;
};

}  // namespace graphcode::cuda
