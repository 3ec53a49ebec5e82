#pragma once

#include <deque>
#include <vector>

#include "graphcode/variant.hpp"
#include "impl/cuda/support/stream.hpp"

namespace graphcode {
namespace cuda {

/// Times phases with events in a stream, so that timing them adds no waits between them. Host work
/// counts too, since an idle stream stamps an event at once. Does nothing without `phases`.
class StreamClock {
 public:
  void start(cudaStream_t stream, PhaseTimes* phases) {
    stream_ = stream;
    phases_ = phases;
    laps_.clear();
    lap(nullptr);
  }

  /// Charges the stream's work since the last lap to `phase`.
  void lap(double PhaseTimes::*phase) {
    if (phases_ == nullptr) return;
    if (events_.size() == laps_.size()) events_.emplace_back();
    events_[laps_.size()].record(stream_);
    laps_.push_back(phase);
  }

  void stop() {
    if (phases_ == nullptr) return;
    events_[laps_.size() - 1].wait();
    for (std::size_t i = 1; i < laps_.size(); ++i) {
      phases_->*laps_[i] += events_[i].seconds_since(events_[i - 1]);
    }
  }

 private:
  cudaStream_t stream_ = nullptr;
  PhaseTimes* phases_ = nullptr;
  std::deque<Event> events_;
  std::vector<double PhaseTimes::*> laps_;
};

}  // namespace cuda
}  // namespace graphcode
