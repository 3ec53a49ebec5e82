#ifdef __aarch64__
#include <arm_neon.h>

#include "impl/cpu/simd/loops.hpp"

namespace graphcode::simd {
namespace {

/// Byte i is 1 << i % 8.
uint8x16_t bit_of_byte() { return vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201)); }

/// The bits of four vectors of bytes that are each all ones or all zeros.
template <typename Test>
std::uint64_t mask_of(const std::uint8_t* bytes, Test test) {
  const auto bits = [&](std::size_t i) { return test(vld1q_u8(bytes + 16 * i)) & bit_of_byte(); };
  const uint8x16_t sums = vpaddq_u8(vpaddq_u8(bits(0), bits(1)), vpaddq_u8(bits(2), bits(3)));
  return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
}

// NEON has no gather, so terms are filtered one at a time.
struct Neon : PlainSteps<Neon> {
  static std::uint64_t marked(const std::uint8_t* places, const Marks& marks) {
    const uint8x16x2_t table = {{vld1q_u8(marks.bytes), vld1q_u8(marks.bytes + 16)}};
    return mask_of(places, [&table](uint8x16_t place) {
      const uint8x16_t byte = vqtbl2q_u8(table, vsliq_n_u8(place, vshrq_n_u8(place, 7), 4));
      return vtstq_u8(byte, vqtbl1q_u8(bit_of_byte(), vshrq_n_u8(place, 4)));
    });
  }

  static std::uint64_t at_least(const std::uint8_t* counts, std::uint8_t least) {
    return mask_of(counts,
                   [least](uint8x16_t count) { return vcgeq_u8(count, vdupq_n_u8(least)); });
  }

  static void unslice(const std::uint64_t* planes, std::size_t stride, unsigned plane_count,
                      std::uint8_t* counts) {
    uint8x16_t sums[4] = {};
    for (unsigned plane = plane_count; plane-- > 0;) {
      const uint8x16_t bits = vreinterpretq_u8_u64(vdupq_n_u64(planes[plane * stride]));
      for (unsigned part = 0; part < 4; ++part) {
        const uint8x16_t source = vcombine_u8(vdup_n_u8(2 * part), vdup_n_u8(2 * part + 1));
        sums[part] += sums[part] - vtstq_u8(vqtbl1q_u8(bits, source), bit_of_byte());
      }
    }
    for (unsigned part = 0; part < 4; ++part) vst1q_u8(counts + 16 * part, sums[part]);
  }
};

}  // namespace

const Kernels neon_kernels = Loops<Neon>::kernels();

}  // namespace graphcode::simd
#endif
