// The host's side of a batch: it packs the queries and launches.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "impl/cuda/index/batch_job.hpp"
#include "impl/cuda/index/batch_pace.hpp"
#include "impl/cuda/support/stream.hpp"

namespace graphcode::cuda {

/// The 4-byte words that pack_query() writes.
std::size_t packed_words(const Query& query, bool with_weights = false);
/// Writes the terms, the edges, and then any weights.
void pack_query(const Query& query, std::uint32_t* words, bool with_weights = false);

class BatchSearch {
 public:
  /// The longest top for which a block of the current GPU has room.
  static std::size_t most_top();

  /// `out` is reset, in pinned memory, to from 1 to most_top() hits per query. A query with fewer
  /// gets `no_hit` for the rest.
  void rank(const TopView& view, const Aim& aim, Span<const Query> queries, const Filter& filter,
            Rankings& out, PhaseTimes* phases);
  std::size_t device_bytes() const;
  std::size_t host_bytes() const;

 private:
  struct Loaded {
    explicit Loaded(const BatchKernel& described)
        : kernel(described), launcher(described.function) {}
    void make_room(std::size_t top);

    BatchKernel kernel;
    Launcher<BatchJob> launcher;
    std::size_t room_top = 0;  ///< The next three are for this top.
    std::uint32_t staged_words = 0;
    std::size_t shared_bytes = 0;
    std::size_t blocks_at_once = 0;
  };

  /// The short or the long queries of the current batch.
  struct Share {
    Loaded* loaded = nullptr;
    std::vector<std::size_t> queries;
    std::size_t longest = 0;  ///< The most terms of any of them, and edges if those are counted.
    std::vector<std::size_t> unfinished;
  };

  /// One launch and its buffers. There are several, so that the host packs while the GPU searches,
  /// and so that a slow query does not leave the GPU idle.
  struct Launch {
    Span<const std::size_t> queries;
    Share* share = nullptr;
    bool is_polled = false;
    PinnedBuffer<std::uint32_t> packed;
    DeviceBuffer<std::uint32_t> words;
    DeviceBuffer<Meeting> meetings;  ///< These three serve queries that have several blocks.
    DeviceBuffer<Gathering> gatherings;
    DeviceBuffer<KeyedHit> gathered;
    Stream stream;

    void clear_meetings() const;
  };

  struct Call;

  Loaded& kernel_for(const Call& call, bool long_queries);
  void share_out(const Call& call);
  static void pack(const Call& call, Launch& launch, BatchJob& job);
  BatchLoad load_of(const Call& call, const Share& share) const;
  void search(Call& call, Share& share, const BatchPace& pace);
  static void start(Call& call, Share& share, const BatchPace& pace, Launch& launch);
  static void finish(Call& call, Launch& launch);

  LaunchBudget budget_ = launch_budget();
  std::map<void (*)(BatchJob), Loaded> kernels_;
  std::array<Share, 2> shares_;
  std::array<Launch, 8> launches_;
};

}  // namespace graphcode::cuda
