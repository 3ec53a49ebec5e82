#pragma once

#include "impl/cuda/index/rows.hpp"
#include "impl/cuda/kernel.hpp"

namespace graphcode {
namespace cuda {

/// Scores every item from its rows. It serves a long ranking where there is no other index.
void score_rows_of_all(const ItemRows& rows, const ScoreJob& job, cudaStream_t stream);

}  // namespace cuda
}  // namespace graphcode
