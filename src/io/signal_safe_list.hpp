#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

namespace graphcode {

/// Values that a signal handler may read while other threads add and remove them. It takes no
/// lock, and it reuses its nodes but never frees them. T must be trivially copyable.
template <typename T>
class SignalSafeList {
  enum class State : std::uint8_t { unused, being_set, listed };
  struct Node {
    T value{};
    std::atomic<State> state{State::being_set};
    Node* next = nullptr;
  };
  struct Unlist {
    void operator()(Node* node) const { node->state = State::unused; }
  };

 public:
  /// Keeps its value in the list for as long as it lives.
  using Entry = std::unique_ptr<Node, Unlist>;

  Entry add(const T& value) {
    Node* node = take_node();
    node->value = value;
    node->state = State::listed;
    return Entry(node);
  }

  template <typename Visit>
  void for_each(Visit visit) const {
    for (const Node* node = head_; node != nullptr; node = node->next) {
      if (node->state == State::listed) visit(node->value);
    }
  }

 private:
  Node* take_node() {
    for (Node* node = head_; node != nullptr; node = node->next) {
      State expected = State::unused;
      if (node->state.compare_exchange_strong(expected, State::being_set)) return node;
    }
    Node* node = std::make_unique<Node>().release();
    node->next = head_;
    while (!head_.compare_exchange_weak(node->next, node)) continue;
    return node;
  }

  std::atomic<Node*> head_{nullptr};
};

}  // namespace graphcode
