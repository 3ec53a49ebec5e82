#pragma once

#include <cstdint>

namespace graphcode {
namespace cuda {

/// The bits of `set` where `mask` has one, and else those of `clear`. For a constant mask the
/// compiler would take two instructions.
__device__ inline std::uint32_t select_bits(std::uint32_t mask, std::uint32_t set,
                                            std::uint32_t clear) {
  std::uint32_t bits = 0;
  asm("lop3.b32 %0, %1, %2, %3, 0xE4;" : "=r"(bits) : "r"(set), "r"(clear), "r"(mask));
  return bits;
}

/// The counts of 32 items, bit-sliced: plane p holds bit p of each. The last plane is never
/// cleared, so a count that overflows stays large.
template <unsigned Planes>
struct BitPlanes {
  std::uint32_t plane[Planes];

  /// Adds four bitmap words by carry-save addition, and returns the carry for carry_fours().
  __device__ std::uint32_t add_four(std::uint32_t a, std::uint32_t b, std::uint32_t c,
                                    std::uint32_t d) {
    const std::uint32_t first_twos = add_two(plane[0], a, b);
    return add_two(plane[1], first_twos, add_two(plane[0], c, d));
  }

  __device__ void carry_fours(std::uint32_t a, std::uint32_t b) {
    std::uint32_t carry = add_two(plane[2], a, b);
#pragma unroll
    for (unsigned p = 3; p + 1 < Planes; ++p) carry = add_two(plane[p], carry, 0);
    plane[Planes - 1] |= carry;
  }

  template <unsigned Fewer>
  __device__ void add(const BitPlanes<Fewer>& other) {
    std::uint32_t carry = 0;
#pragma unroll
    for (unsigned p = 0; p + 1 < Planes; ++p)
      carry = add_two(plane[p], p < Fewer ? other.plane[p % Fewer] : 0, carry);
    plane[Planes - 1] |= carry | (Planes == Fewer ? other.plane[Fewer - 1] : 0);
  }

  /// Turns 32 byte counters, of which item i's is byte i / 8 of `plane[i % 8]`, into planes.
  __device__ void slice_bytes() {
    static_assert(Planes == 8, "the bytes fill eight words");
    std::uint32_t any = 0;
#pragma unroll
    for (const std::uint32_t four : plane) any |= four;
    // Hardly a count reaches 16, which saves two thirds of the work.
    if ((any & 0xF0F0F0F0U) == 0) {
#pragma unroll
      for (unsigned i = 0; i < 4; ++i) {
        plane[i] += plane[i + 4] * 16;
        plane[i + 4] = 0;
      }
    } else {
#pragma unroll
      for (unsigned i = 0; i < 4; ++i) swap_bits<4>(i);
      slice_four(4);
    }
    slice_four(0);
  }

  /// The largest count of the items in the mask, which is left with those that have it.
  __device__ std::uint32_t keep_largest(std::uint32_t& items) const {
    std::uint32_t count = 0;
#pragma unroll
    for (unsigned p = Planes; p-- > 0;) {
      if ((items & plane[p]) == 0) continue;
      items &= plane[p];
      count |= 1U << p;
    }
    return count;
  }

  /// The mask of the items whose count is at least `least`.
  __device__ std::uint32_t at_least(std::uint32_t least) const {
    std::uint32_t items = ~0U;
#pragma unroll
    for (unsigned p = 0; p < Planes; ++p) {
      const std::uint32_t may_lack = (least >> p & 1U) - 1;
      items = (items & plane[p]) | (may_lack & (items | plane[p]));
    }
    return least >> Planes == 0 ? items : 0;
  }

 private:
  /// Exchanges the upper `Step` of every `2 * Step` bits for the lower ones of a later word.
  template <unsigned Step>
  __device__ void swap_bits(unsigned word) {
    constexpr std::uint32_t lower = 0xFFFFFFFFU / ((1U << Step) + 1);  // 0x55…, 0x33…, 0x0F…
    const std::uint32_t a = plane[word];
    const std::uint32_t b = plane[word + Step];
    plane[word] = select_bits(lower, a, b << Step);
    plane[word + Step] = select_bits(lower, a >> Step, b);
  }
  __device__ void slice_four(unsigned first) {
    swap_bits<1>(first);
    swap_bits<1>(first + 2);
    swap_bits<2>(first);
    swap_bits<2>(first + 1);
  }

  __device__ static std::uint32_t add_two(std::uint32_t& sum, std::uint32_t a, std::uint32_t b) {
    const std::uint32_t carry = (sum & a) | (sum & b) | (a & b);
    sum ^= a ^ b;
    return carry;
  }
};

}  // namespace cuda
}  // namespace graphcode
