// Hits cross to Python as one array, because each further one would cost a microsecond.
#pragma once

#include <nanobind/stl/optional.h>

#include <memory>
#include <optional>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/parallel.hpp"
#include "graphcode/errors.hpp"
#include "graphcode/ranking.hpp"
#include "python/bindings/bindings.hpp"

namespace graphcode::python {

/// The index and the three counts of each hit, in four planes. The queries follow each other.
class HitTable {
 public:
  static constexpr std::size_t planes = 4;

  explicit HitTable(std::size_t hits = 0) : hits_(hits), cells_(new std::int64_t[planes * hits]) {}

  /// Writes them from the column `first` on.
  template <typename Hits>
  void write(std::size_t first, const Hits& hits) {
    for (std::size_t rank = 0; rank < hits.size(); ++rank) {
      const Hit hit = hits[rank];
      std::int64_t* const cell = &cells_[first + rank];
      cell[0] = hit.index;
      cell[hits_] = terms_of(hit.score);
      cell[2 * hits_] = edges_of(hit.score);
      cell[3 * hits_] = types_of(hit.score);
    }
  }

  nb::object into_array() && {
    std::int64_t* const data = cells_.get();
    return array_of(data, {planes, hits_}, std::move(cells_));
  }

 private:
  std::size_t hits_;
  std::unique_ptr<std::int64_t[]> cells_;  // NOLINT(*-avoid-c-arrays): a vector would zero them.
};

/// The hits of many queries, as they come in.
class Batch {
 public:
  Batch() = default;
  /// `queries` are items. Without a filter, each has `width` hits.
  template <typename Queries>
  Batch(bool is_filtered, const Queries& queries, std::size_t width) : sizes_(2 * queries.size()) {
    for (std::size_t i = 0; i < queries.size(); ++i) {
      sizes_[i] = static_cast<std::int64_t>(queries[i].terms.size());
      sizes_[queries.size() + i] = static_cast<std::int64_t>(queries[i].edges.size());
    }
    starts_.reserve(queries.size() + 1);
    if (is_filtered) return;
    width_ = width;
    table_ = HitTable(queries.size() * width);
  }

  void add(const Rankings& rankings) {
    const std::size_t first = starts_.size() - 1;
    for (std::size_t query = 0; query < rankings.size(); ++query) {
      const Ranking ranking = rankings[query];
      starts_.push_back(starts_.back() + static_cast<std::int64_t>(ranking.size()));
      if (width_ && ranking.size() != *width_)
        throw WrongRanking("it did not give every query as many hits as were asked for");
      for (std::size_t rank = 0; !width_ && rank < ranking.size(); ++rank)
        uneven_.push_back(ranking[rank]);
    }
    if (width_.value_or(0) == 0) return;
    // One thread would take longer to touch the new memory than a GPU takes to search.
    constexpr std::size_t hits_per_task = 32768;
    const auto write = [&](std::size_t from, std::size_t to) {
      for (std::size_t i = from; i < to; ++i) table_.write((first + i) * *width_, rankings[i]);
    };
    parallel_ranges(rankings.size(), divide_up(hits_per_task, *width_), write);
  }

  /// The arguments of the Python class BatchHits.
  nb::tuple into_arrays() && {
    if (!width_) {
      table_ = HitTable(uneven_.size());
      table_.write(0, uneven_);
    }
    const std::int64_t* const starts = starts_.data();
    const std::int64_t* const sizes = sizes_.data();
    const std::size_t count = starts_.size();
    return nb::make_tuple(std::move(table_).into_array(),
                          array_of(sizes, {2, count - 1}, std::move(sizes_)),
                          array_of(starts, {count}, std::move(starts_)), width_);
  }

 private:
  std::optional<std::size_t> width_;
  HitTable table_;
  std::vector<Hit> uneven_;          ///< They wait here until their number is known.
  std::vector<std::int64_t> sizes_;  ///< Each query's number of terms, and then of edges.
  std::vector<std::int64_t> starts_{0};
};

}  // namespace graphcode::python
