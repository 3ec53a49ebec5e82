// The hot loops of `sparse` and `index`, compiled once for each instruction set.
#pragma once

#include <cstddef>
#include <cstdint>

#include "graphcode/collection.hpp"
#include "graphcode/variant.hpp"

namespace graphcode::simd {

/// Loops take this many elements a step, one for each bit of a word.
constexpr std::size_t step = 64;
/// A filter of term ids has a bit for each id modulo this.
constexpr std::uint32_t filter_bits = 1U << 16U;
/// count_bitmaps() counts in bytes.
constexpr std::size_t most_bitmaps = 255;

/// A set of places in an item, modulo 256, laid out for a byte shuffle: place p is bit p / 16 % 8
/// of byte p % 16, in the upper half from 128 on.
struct Marks {
  std::uint8_t bytes[32];
};

/// One edge of a query, and every item's type of that edge.
struct Column {
  const Cell* cells;
  Cell query_type;
};

struct Kernels {
  /// Lists the places of the terms whose bit is set in `filter`, and returns how many there are.
  /// `places` needs room for count + step.
  std::size_t (*filter_terms)(const TermId* terms, std::size_t count, const std::uint32_t* filter,
                              std::uint32_t* places);
  /// Sets a bit in `masks` for each edge with both ends marked. Reads whole steps.
  void (*filter_edges)(const std::uint8_t* from, const std::uint8_t* to, std::size_t count,
                       const Marks& marks, std::uint64_t* masks);
  /// Sets counts[i] to how many of the bitmaps have bit i. `first` and `last` are multiples of 512.
  void (*count_bitmaps)(const std::uint32_t* const* bitmaps, std::size_t count, std::size_t first,
                        std::size_t last, std::uint8_t* counts);
  /// Lists each i with counts[i] >= least, and returns how many there are. `first` and `last` are
  /// multiples of `step`, and `places` needs room for last - first + step.
  std::size_t (*find_at_least)(const std::uint8_t* counts, std::size_t first, std::size_t last,
                               std::uint8_t least, std::uint32_t* places);
  /// Sets edges[i] to how many columns item i has, and types[i] to how many of the query's type.
  /// `first` and `last` are multiples of 512.
  void (*count_columns)(const Column* columns, std::size_t count, std::size_t first,
                        std::size_t last, std::uint16_t* edges, std::uint16_t* types);
};

extern const Kernels portable_kernels;
extern const Kernels avx2_kernels;
extern const Kernels avx512_kernels;
extern const Kernels neon_kernels;

OptionSpec simd_option();
/// The kernels that the `simd` option names. Throws Unsupported if this CPU lacks them.
const Kernels& choose_kernels(const Options& options);

}  // namespace graphcode::simd
