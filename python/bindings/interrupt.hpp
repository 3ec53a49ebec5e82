// Running C++ without the GIL, so that other Python threads go on and Ctrl-C is obeyed.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <type_traits>
#include <utility>

#include "graphcode/progress.hpp"

namespace graphcode::python {

using Work = std::function<void(const ProgressCallback&)>;

/// How long an interrupted job gets to stop. One that does not report progress, such as a single
/// slow search, then finishes in the background.
constexpr std::chrono::milliseconds usual_patience{300};

/// Does the work on a new thread, while this one watches for signals. The work must own its data.
void run_in_background(Work work, std::chrono::milliseconds patience);

/// Does the work on this thread, which costs nothing. Signals are seen when it reports progress.
void run_here(const Work& work);

/// run_in_background() for work that has a result.
template <typename Function>
auto interruptibly(Function work, std::chrono::milliseconds patience = usual_patience) {
  auto result = std::make_shared<std::invoke_result_t<Function, const ProgressCallback&>>();
  run_in_background([result, work = std::move(work)](
                        const ProgressCallback& progress) { *result = work(progress); },
                    patience);
  return std::move(*result);
}

}  // namespace graphcode::python
