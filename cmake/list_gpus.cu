// Prints the architecture of each GPU present. A Jetson has no nvidia-smi to ask.
#include <cuda_runtime_api.h>

#include <cstdio>
#include <functional>  // Every kernel's file needs it, and nvcc 11.5 fails on that of g++ 11.

int main() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  int driver = 0;
  // The same error also means that there is no driver at all.
  if (status == cudaErrorInsufficientDriver && cudaDriverGetVersion(&driver) == cudaSuccess &&
      driver != 0) {
    std::puts("old driver");
  }
  if (status != cudaSuccess) return 0;
  for (int device = 0; device < count; ++device) {
    cudaDeviceProp properties{};
    if (cudaGetDeviceProperties(&properties, device) != cudaSuccess) return 1;
    std::printf("sm_%d%d\n", properties.major, properties.minor);
  }
}
