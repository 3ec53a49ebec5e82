// Things that threads borrow and give back, without waiting for each other.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <memory>
#include <vector>

#include "core/parallel.hpp"

namespace graphcode::search {

/// A thread looks in a place of its own first. It thus gets what it had last, which is likely to be
/// in its core's cache, and touches no other thread's memory.
template <typename Thing>
class Shelf {
 public:
  Shelf() = default;
  Shelf(const Shelf&) = delete;
  Shelf& operator=(const Shelf&) = delete;
  ~Shelf() {
    for (Place& place : places_) delete place.thing.load();
  }

  /// Null if the shelf is empty.
  std::unique_ptr<Thing> take() {
    for (std::size_t step = 0; step < places_.size(); ++step) {
      std::atomic<Thing*>& held = after_own(step);
      if (held.load(std::memory_order_relaxed) == nullptr) continue;
      if (Thing* const thing = held.exchange(nullptr)) return std::unique_ptr<Thing>(thing);
    }
    return nullptr;
  }

  /// A full shelf drops it.
  void put(std::unique_ptr<Thing> thing) {
    for (std::size_t step = 0; thing && step < places_.size(); ++step)
      thing.reset(after_own(step).exchange(thing.release()));
  }

 private:
  struct alignas(thread_alignment) Place {
    std::atomic<Thing*> thing{nullptr};
  };

  std::atomic<Thing*>& after_own(std::size_t step) {
    static std::atomic<std::size_t> threads{0};
    thread_local const std::size_t own = threads++;
    return places_[(own + step) % places_.size()].thing;
  }

  std::vector<Place> places_ = std::vector<Place>(std::max(256U, 2 * usable_cores()));
};

}  // namespace graphcode::search
