#include "impl/pages.hpp"

#include <sys/mman.h>

#include <cstring>
#include <new>

#include "core/quantities.hpp"
#include "graphcode/errors.hpp"

namespace graphcode {

std::shared_ptr<void> allocate_pages(std::size_t bytes) {
  constexpr std::size_t huge_page = std::size_t{2} << 20U;
  if (bytes < huge_page) {
    static constexpr std::align_val_t alignment{128};
    return {std::memset(::operator new(bytes, alignment), 0, bytes),
            [](void* memory) { ::operator delete(memory, alignment); }};
  }
  const std::size_t length = bytes + huge_page;
  void* const mapped =
      mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) throw OutOfMemory("cannot allocate " + format_bytes(bytes));
  void* start = mapped;
  std::size_t room = length;
  std::align(huge_page, bytes, start, room);
  madvise(start, bytes, MADV_HUGEPAGE);  // Only a hint: small pages serve too.
  return {start, [mapped, length](void*) { munmap(mapped, length); }};
}

}  // namespace graphcode
