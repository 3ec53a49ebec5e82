#pragma once

#include <condition_variable>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <utility>

namespace graphcode::sharded {

/// A thread that outlives its tasks: starting one for each search would cost more than a search.
class TaskThread {
 public:
  TaskThread() : thread_([this] { serve(); }) {}
  TaskThread(const TaskThread&) = delete;
  TaskThread& operator=(const TaskThread&) = delete;
  ~TaskThread() {
    {
      const std::lock_guard<std::mutex> lock(mutex_);
      stopping_ = true;
    }
    woken_.notify_one();
    thread_.join();
  }

  /// The task before must have finished.
  std::future<void> start(std::function<void()> work) {
    std::packaged_task<void()> task(std::move(work));
    std::future<void> done = task.get_future();
    {
      const std::lock_guard<std::mutex> lock(mutex_);
      task_ = std::move(task);
    }
    woken_.notify_one();
    return done;
  }

 private:
  void serve() {
    for (;;) {
      std::unique_lock<std::mutex> lock(mutex_);
      woken_.wait(lock, [this] { return stopping_ || task_.valid(); });
      if (stopping_) return;
      std::packaged_task<void()> task = std::move(task_);
      lock.unlock();
      task();
    }
  }

  std::mutex mutex_;
  std::condition_variable woken_;
  std::packaged_task<void()> task_;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace graphcode::sharded
