// Random draws in integers alone, so that every machine and compiler gives the same items.
#pragma once

#include <cstdint>
#include <vector>

namespace graphcode::profiles {

/// SplitMix64 (Steele, Lea and Flood, 2014), started from a hash of its three keys.
class Random {
 public:
  Random(std::uint64_t seed, std::uint64_t item, std::uint64_t stream) {
    for (const std::uint64_t key : {seed, item, stream}) {
      state_ ^= key;
      state_ = next();
    }
  }

  std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31U);
  }
  std::uint32_t below(std::uint32_t bound) { return scale(next(), bound); }
  std::uint32_t between(std::uint32_t least, std::uint32_t most) {
    return least + below(most - least + 1);
  }

  /// The high half of `bits` as a number below `bound`.
  static std::uint32_t scale(std::uint64_t bits, std::uint32_t bound) {
    return static_cast<std::uint32_t>((bits >> 32U) * bound >> 32U);
  }

 private:
  std::uint64_t state_ = 0;
};

/// floor(exp(mu + sigma z)) for a normal z, clamped. Both parameters are in thousandths.
struct LogNormal {
  std::int64_t mu;
  std::int64_t sigma;
  std::uint32_t least;
  std::uint32_t most;

  std::uint32_t operator()(Random& random) const;
};

/// Ranks from 0, rank r with weight 1 / (r + shift), in constant time by Walker's alias method.
class Zipf {
 public:
  Zipf(std::uint32_t ranks, std::uint32_t shift);

  std::uint32_t operator()(Random& random) const {
    const std::uint64_t bits = random.next();
    const std::uint32_t rank = Random::scale(bits, static_cast<std::uint32_t>(columns_.size()));
    const Column column = columns_[rank];
    return static_cast<std::uint32_t>(bits) < column.own_share ? rank : column.alias;
  }

 private:
  struct Column {
    std::uint32_t own_share;  ///< Out of 2^32.
    std::uint32_t alias;
  };
  std::vector<Column> columns_;
};

}  // namespace graphcode::profiles
