#pragma once

#include <cstddef>
#include <memory>

#include "impl/cuda/support/check.hpp"

namespace graphcode {
namespace cuda {

/// Throws OutOfMemory, saying what was needed and what is free.
std::shared_ptr<void> allocate_on_device(std::size_t bytes);

/// Page-locked host memory, which kernels on any GPU can address by the same pointer.
std::shared_ptr<void> allocate_pinned(std::size_t bytes);

/// Host memory that download() fills and the CPU then reads: pinned, unless that is slow to read.
std::shared_ptr<void> allocate_for_download(std::size_t bytes);

/// An array that only grows. Growing does not keep the content.
template <typename T, std::shared_ptr<void> (*Allocate)(std::size_t)>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(std::size_t size) { reserve(size); }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() = default;

  /// True if it had to grow.
  bool reserve(std::size_t size) {
    if (size <= size_) return false;
    memory_.reset();
    size_ = 0;
    memory_ = Allocate(size * sizeof(T));
    size_ = size;
    return true;
  }
  T* data() const { return static_cast<T*>(memory_.get()); }
  std::size_t size() const { return size_; }
  std::size_t bytes() const { return size_ * sizeof(T); }

 private:
  std::shared_ptr<void> memory_;
  std::size_t size_ = 0;
};

template <typename T>
using DeviceBuffer = Buffer<T, allocate_on_device>;
template <typename T>
using PinnedBuffer = Buffer<T, allocate_pinned>;
template <typename T>
using DownloadBuffer = Buffer<T, allocate_for_download>;

template <typename T>
void upload(T* device, const T* host, std::size_t count, cudaStream_t stream) {
  if (count == 0) return;
  check(cudaMemcpyAsync(device, host, count * sizeof(T), cudaMemcpyHostToDevice, stream),
        "copying to the GPU");
}

template <typename T>
void download(T* host, const T* device, std::size_t count, cudaStream_t stream) {
  if (count == 0) return;
  check(cudaMemcpyAsync(host, device, count * sizeof(T), cudaMemcpyDeviceToHost, stream),
        "copying from the GPU");
}

template <typename T>
void clear(T* device, std::size_t count, cudaStream_t stream) {
  if (count == 0) return;
  check(cudaMemsetAsync(device, 0, count * sizeof(T), stream), "clearing GPU memory");
}

}  // namespace cuda
}  // namespace graphcode
