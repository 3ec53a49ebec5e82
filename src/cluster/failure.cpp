#include "cluster/failure.hpp"

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <string>
#include <utility>

#include "search/status.hpp"

namespace graphcode::cluster {
namespace {

std::string on_rank(std::size_t rank, const std::string& message) {
  return "MPI rank " + std::to_string(rank) + ": " + message;
}

}  // namespace

void write_success(Writer& out) { out.value(search::Status::ok); }

void write_failure(Writer& out) {
  const search::Outcome failure = search::current_failure();
  out.value(failure.status).array(failure.reason).value(failure.lost_device);
}

std::vector<Reader> read_answers(const std::vector<Bytes>& replies) {
  std::vector<Reader> answers(replies.begin(), replies.end());
  search::Outcome gravest;
  std::size_t culprit = 0;
  for (std::size_t rank = 0; rank < answers.size(); ++rank) {
    const auto status = answers[rank].value<search::Status>();
    if (status == search::Status::ok) continue;
    search::Outcome failure{status, answers[rank].text(), answers[rank].value<bool>()};
    if (std::pair(status, failure.lost_device) <= std::pair(gravest.status, gravest.lost_device))
      continue;
    gravest = std::move(failure);
    culprit = rank;
  }
  if (gravest.status == search::Status::ok) return answers;
  const bool all_alike = std::all_of(replies.begin(), replies.end(),
                                     [&](const Bytes& reply) { return reply == replies[culprit]; });
  if (!all_alike) gravest.reason = on_rank(culprit, gravest.reason);
  search::throw_failure(gravest);
}

void end_job(Link& link) {
  std::cerr << "graphcode: " + on_rank(link.rank(), search::current_failure().reason) + '\n';
  link.abort_job();
  std::abort();
}

}  // namespace graphcode::cluster
