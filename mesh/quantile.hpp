// Histograms and quantiles of values that mostly lie between 0 and 1, over all ranks.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "mesh/cells.hpp"
#include "mesh/reductions.hpp"

namespace planish::detail {

/// Cells that are not counted, or lack the wanted flags, pass for ideal.
struct CountedQuality {
  CellTable cells;
  const double* quality;
  std::uint8_t wanted = 0;

  PLANISH_INLINE double operator[](Index cell) const {
    return cells.is_counted(cell) && (cells.flags[cell] & wanted) == wanted ? quality[cell] : 1.0;
  }
};

inline constexpr int quality_bins = 1000;
PLANISH_INLINE int bin_of(double q) {
  return static_cast<int>(lesser(greater(q * quality_bins, 0.0), quality_bins - 1.0));
}

/// Here and below, `quality` is an array or acts as one.
template <class Exec, class Values>
std::vector<Count> quality_histogram(Exec& exec, Values quality, Index count) {
  const auto own =
      exec.histogram("quality histogram", count, quality_bins, [=] PLANISH_HD(Index i) { return bin_of(quality[i]); });
  std::vector<Count> bins(own.size());
  for (std::size_t bin = 0; bin < own.size(); ++bin) bins[bin].value = own[bin];
  if (exec.seams != nullptr) exec.seams->peers->merge(std::span(bins));
  return bins;
}

/// Keys that sort as the qualities do when rounded to floats, and back.
PLANISH_INLINE std::uint32_t sort_key(double q) {
  const auto rounded = static_cast<float>(q);
  std::uint32_t bits = 0;
  __builtin_memcpy(&bits, &rounded, sizeof bits);
  return bits >> 31U != 0 ? ~bits : bits | 1U << 31U;
}
inline double from_sort_key(std::uint32_t key) {
  const std::uint32_t bits = key >> 31U != 0 ? key & ~(1U << 31U) : ~key;
  float rounded = 0;
  __builtin_memcpy(&rounded, &bits, sizeof bits);
  return rounded;
}

/// The key that has so many before it among all ranks' sorted keys, by bisection.
inline std::uint32_t key_at(const Seams* seams, const std::vector<std::uint32_t>& keys, std::int64_t place) {
  std::uint32_t key = 0;
  for (std::uint32_t bit = 1U << 31U; bit > 0; bit >>= 1U) {
    const Count below{std::lower_bound(keys.begin(), keys.end(), key | bit) - keys.begin()};
    if (merged(seams, below).value <= place) key |= bit;
  }
  return key;
}

/// The quantile of the lowest `population` values, interpolated between places, to single precision. Only the bins that
/// hold those places are sorted.
template <class Exec, class Values>
double quantile(Exec& exec, Values quality, Index count, const std::vector<Count>& bins, std::int64_t population,
                double share) {
  const double position = share * static_cast<double>(population - 1);
  const auto lower = static_cast<std::int64_t>(position);
  const std::int64_t upper = std::min(lower + 1, population - 1);
  int first = 0;
  std::int64_t skipped = 0;
  while (skipped + bins[first].value <= lower) skipped += bins[first++].value;
  int last = first;
  for (std::int64_t seen = skipped + bins[first].value; seen <= upper;) seen += bins[++last].value;

  auto listed = exec.filter("quantile cells", count, [=] PLANISH_HD(Index cell) {
    return static_cast<unsigned>(bin_of(quality[cell]) - first) <= static_cast<unsigned>(last - first) ? cell : none;
  });
  auto keys = exec.template allocate<std::uint32_t>(listed.size());
  std::uint32_t* key = keys.data();
  const Index* cell = listed.data();
  exec.for_each("quantile keys", listed.size(), [=] PLANISH_HD(Index i) { key[i] = sort_key(quality[cell[i]]); });
  exec.sort(keys, listed, 32);
  std::vector<std::uint32_t> pair;
  if (exec.seams == nullptr) {
    pair = exec.read(keys.data() + (lower - skipped), upper - lower + 1);
  } else {
    const auto own = exec.read(keys.data(), keys.size());
    for (const std::int64_t place : {lower, upper}) pair.push_back(key_at(exec.seams, own, place - skipped));
  }
  return std::lerp(from_sort_key(pair.front()), from_sort_key(pair.back()), position - static_cast<double>(lower));
}

}  // namespace planish::detail
