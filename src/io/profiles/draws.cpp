#include "io/profiles/draws.hpp"

#include <algorithm>
#include <numeric>

namespace graphcode::profiles {
namespace {

/// 1 in fixed point.
constexpr std::int64_t one = 1 << 20;

/// A sum of 48 uniform numbers, whose variance is 4, is normal to well within a percent.
std::int64_t standard_normal(Random& random) {
  constexpr std::int64_t uniforms = 48;
  constexpr std::int64_t range = 1 << 16;
  std::int64_t sum = 0;
  for (int draw = 0; draw < uniforms / 4; ++draw) {
    const std::uint64_t bits = random.next();
    for (unsigned shift = 0; shift < 64; shift += 16)
      sum += static_cast<std::uint16_t>(bits >> shift);
  }
  return (sum - uniforms * (range - 1) / 2) * (one / range) / 2;
}

std::int64_t exponential(std::int64_t x) {
  std::int64_t sum = 0;
  for (std::int64_t k = 1, term = one; term != 0; ++k) {
    sum += term;
    term = term * x / one / k;
  }
  return sum;
}

}  // namespace

std::uint32_t LogNormal::operator()(Random& random) const {
  const std::int64_t exponent = (mu * one + sigma * standard_normal(random)) / 1000;
  const std::int64_t value = exponential(std::clamp<std::int64_t>(exponent, 0, 9 * one)) / one;
  return std::clamp(static_cast<std::uint32_t>(value), least, most);
}

Zipf::Zipf(std::uint32_t ranks, std::uint32_t shift) : columns_(ranks) {
  constexpr std::uint64_t full = std::uint64_t{1} << 32U;
  std::vector<std::uint64_t> shares(ranks);
  for (std::uint32_t rank = 0; rank < ranks; ++rank) shares[rank] = (full << 16U) / (rank + shift);
  const std::uint64_t mean =
      std::accumulate(shares.begin(), shares.end(), std::uint64_t{0}) / ranks;
  std::vector<std::uint32_t> light;
  std::vector<std::uint32_t> heavy;
  for (std::uint32_t rank = 0; rank < ranks; ++rank) {
    shares[rank] = (shares[rank] << 16U) / (mean >> 16U);
    columns_[rank] = {0, rank};
    (shares[rank] < full ? light : heavy).push_back(rank);
  }
  while (!light.empty() && !heavy.empty()) {
    const std::uint32_t rank = light.back();
    const std::uint32_t donor = heavy.back();
    light.pop_back();
    columns_[rank] = {static_cast<std::uint32_t>(shares[rank]), donor};
    shares[donor] -= full - shares[rank];
    if (shares[donor] < full) {
      heavy.pop_back();
      light.push_back(donor);
    }
  }
}

}  // namespace graphcode::profiles
