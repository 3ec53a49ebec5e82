// The loops of Kernels, over the single steps that an instruction set provides.
//
// The files that include this are compiled for instructions that the CPU may lack. So everything
// here is a member of a template over their own private type, and calls no inline function from
// elsewhere: the linker could pick that copy for the whole program.
#pragma once

#include <cstring>

#include "impl/cpu/simd/kernels.hpp"

namespace graphcode::simd {

/// A step in plain C++. An instruction set derives from it, and hides what it can do better.
template <typename Isa>
struct PlainSteps {
  using Words = std::uint64_t __attribute__((vector_size(16)));
  using Cells = std::uint16_t __attribute__((vector_size(16)));

  static std::uint64_t in_filter(TermId term, const std::uint32_t* filter) {
    return filter[term % filter_bits / 32] >> (term % 32) & 1U;
  }

  static std::uint64_t filter_terms(const TermId* terms, const std::uint32_t* filter) {
    std::uint64_t mask = 0;
    for (std::size_t i = step; i-- > 0;) mask = mask * 2 + in_filter(terms[i], filter);
    return mask;
  }

  static std::uint64_t marked(const std::uint8_t* places, const Marks& marks) {
    std::uint64_t mask = 0;
    for (std::size_t i = step; i-- > 0;) {
      const unsigned place = places[i];
      mask = mask * 2 + (marks.bytes[place % 16 + place / 128 * 16] >> (place / 16 % 8) & 1U);
    }
    return mask;
  }

  static std::uint64_t at_least(const std::uint8_t* counts, std::uint8_t least) {
    std::uint8_t most = 0;
    for (std::size_t i = 0; i < step; ++i) most = counts[i] > most ? counts[i] : most;
    std::uint64_t mask = 0;
    if (most < least) return mask;
    for (std::size_t i = step; i-- > 0;) mask = mask * 2 + (counts[i] >= least ? 1 : 0);
    return mask;
  }

  /// Bit i of planes[p * stride] becomes bit p of counts[i].
  static void unslice(const std::uint64_t* planes, std::size_t stride, unsigned plane_count,
                      std::uint8_t* counts) {
    for (std::size_t first = 0; first < step; first += 8) {
      std::uint64_t bytes = 0;
      for (unsigned plane = 0; plane < plane_count; ++plane) {
        const std::uint64_t copies = (planes[plane * stride] >> first & 0xFFU) * 0x0101010101010101;
        const std::uint64_t tops = (copies & 0x8040201008040201) + 0x7F7F7F7F7F7F7F7F;
        bytes |= (tops & 0x8080808080808080) >> (7 - plane);
      }
      std::memcpy(counts + first, &bytes, sizeof(bytes));
    }
  }

  /// Writes `first` plus the place of each set bit, and returns the end. May write a whole step.
  static std::uint32_t* list_bits(std::uint64_t mask, std::size_t first, std::uint32_t* out) {
    for (; mask != 0; mask &= mask - 1) {
      *out++ = static_cast<std::uint32_t>(first) + static_cast<unsigned>(__builtin_ctzll(mask));
    }
    return out;
  }
};

template <typename Isa>
class Loops {
 public:
  static constexpr Kernels kernels() {
    return {filter_terms, filter_edges, count_bitmaps, find_at_least, count_columns};
  }

 private:
  using Words = typename Isa::Words;
  using Cells = typename Isa::Cells;
  static constexpr unsigned count_bits = 8;

  template <typename Vector>
  static Vector load(const void* from) {
    Vector vector;
    std::memcpy(&vector, from, sizeof(vector));
    return vector;
  }

  static std::size_t filter_terms(const TermId* terms, std::size_t count,
                                  const std::uint32_t* filter, std::uint32_t* places) {
    std::uint32_t* out = places;
    std::size_t i = 0;
    for (; i + step <= count; i += step) {
      out = Isa::list_bits(Isa::filter_terms(terms + i, filter), i, out);
    }
    for (; i < count; ++i) {
      *out = static_cast<std::uint32_t>(i);
      out += Isa::in_filter(terms[i], filter);
    }
    return static_cast<std::size_t>(out - places);
  }

  static void filter_edges(const std::uint8_t* from, const std::uint8_t* to, std::size_t count,
                           const Marks& marks, std::uint64_t* masks) {
    const Marks own = marks;  // The stores below cannot change a copy, so it stays in registers.
    for (std::size_t i = 0; i < count; i += step) {
      masks[i / step] = Isa::marked(from + i, own) & Isa::marked(to + i, own);
    }
    if (count % step != 0) masks[count / step] &= (std::uint64_t{1} << (count % step)) - 1;
  }

  /// A full adder for each bit: adds `a` and `b` to `sum`, and returns the carry.
  static Words add(Words& sum, Words a, Words b) {
    const Words carry = (sum & a) | (b & (sum | a));
    sum ^= a ^ b;
    return carry;
  }

  static void ripple(Words* planes, unsigned first_plane, Words carry) {
    for (unsigned plane = first_plane; plane < count_bits; ++plane) {
      const Words next = planes[plane] & carry;
      planes[plane] ^= carry;
      carry = next;
    }
  }

  // Counts are kept bit-sliced, a vector for each binary digit, so a bitmap costs a few
  // instructions for a whole vector of items. Only the sum is spread into bytes.
  static void count_bitmaps(const std::uint32_t* const* bitmaps, std::size_t count,
                            std::size_t first, std::size_t last, std::uint8_t* counts) {
    constexpr std::size_t words = sizeof(Words) / sizeof(std::uint64_t);
    constexpr std::size_t read_ahead = 64;
    const auto plane_count = static_cast<unsigned>(count == 0 ? 0 : 64 - __builtin_clzll(count));
    for (std::size_t item = first; item < last; item += words * step) {
      const auto bits = [&](std::size_t i) {
        __builtin_prefetch(bitmaps[i] + item / 32 + read_ahead);
        return load<Words>(bitmaps[i] + item / 32);
      };
      Words planes[count_bits] = {};
      const auto add_four = [&](std::size_t i) {
        const Words twos = add(planes[0], bits(i), bits(i + 1));
        const Words more_twos = add(planes[0], bits(i + 2), bits(i + 3));
        return add(planes[1], twos, more_twos);
      };
      std::size_t i = 0;
      for (; i + 8 <= count; i += 8) {
        const Words fours = add_four(i);
        const Words more_fours = add_four(i + 4);
        ripple(planes, 3, add(planes[2], fours, more_fours));
      }
      for (; i + 4 <= count; i += 4) ripple(planes, 2, add_four(i));
      for (; i < count; ++i) ripple(planes, 0, bits(i));
      alignas(Words) std::uint64_t sliced[count_bits * words];
      for (unsigned plane = 0; plane < count_bits; ++plane) {
        const Words digit = planes[plane];
        std::memcpy(sliced + plane * words, &digit, sizeof(digit));
      }
      for (std::size_t word = 0; word < words; ++word) {
        Isa::unslice(sliced + word, words, plane_count, counts + item + word * step);
      }
    }
  }

  static std::size_t find_at_least(const std::uint8_t* counts, std::size_t first, std::size_t last,
                                   std::uint8_t least, std::uint32_t* places) {
    std::uint32_t* out = places;
    for (std::size_t i = first; i < last; i += step) {
      const std::uint64_t mask = Isa::at_least(counts + i, least);
      if (mask != 0) out = Isa::list_bits(mask, i, out);
    }
    return static_cast<std::size_t>(out - places);
  }

  template <std::size_t Count>
  static void add_columns(const Column* columns, std::size_t first, std::size_t last,
                          std::uint16_t* edges, std::uint16_t* types) {
    const Cell* cells[Count];
    Cells wanted[Count];
    for (std::size_t i = 0; i < Count; ++i) {
      cells[i] = columns[i].cells;
      wanted[i] = Cells{} + columns[i].query_type;
    }
    for (std::size_t item = first; item < last; item += sizeof(Cells) / sizeof(Cell)) {
      auto edge_sums = load<Cells>(edges + item);
      auto type_sums = load<Cells>(types + item);
      for (std::size_t i = 0; i < Count; ++i) {
        // A comparison that holds gives -1.
        const auto found = load<Cells>(cells[i] + item);
        edge_sums -= reinterpret_cast<Cells>(found != 0);
        type_sums -= reinterpret_cast<Cells>(found == wanted[i]);
      }
      std::memcpy(edges + item, &edge_sums, sizeof(Cells));
      std::memcpy(types + item, &type_sums, sizeof(Cells));
    }
  }

  static void count_columns(const Column* columns, std::size_t count, std::size_t first,
                            std::size_t last, std::uint16_t* edges, std::uint16_t* types) {
    std::memset(edges + first, 0, (last - first) * sizeof(*edges));
    std::memset(types + first, 0, (last - first) * sizeof(*types));
    std::size_t i = 0;
    for (; i + 6 <= count; i += 6) add_columns<6>(columns + i, first, last, edges, types);
    for (; i < count; ++i) add_columns<1>(columns + i, first, last, edges, types);
  }
};

}  // namespace graphcode::simd
