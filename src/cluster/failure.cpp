#include "cluster/failure.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <new>

#include "graphcode/errors.hpp"

namespace graphcode::cluster {
namespace {

/// From the mildest to the gravest.
enum class Kind : std::uint8_t { none, unsupported, out_of_memory, other, device_fault };

struct Failure {
  Kind kind = Kind::none;
  std::string message;
};

Failure current_failure() {
  try {
    throw;
  } catch (const Unsupported& error) {
    return {Kind::unsupported, error.what()};
  } catch (const OutOfMemory& error) {
    return {Kind::out_of_memory, error.what()};
  } catch (const std::bad_alloc&) {
    return {Kind::out_of_memory, "an allocation of host memory failed"};
  } catch (const DeviceFault& error) {
    return {Kind::device_fault, error.what()};
  } catch (const std::exception& error) {
    return {Kind::other, error.what()};
  }
}

std::string on_rank(std::size_t rank, const std::string& message) {
  return "MPI rank " + std::to_string(rank) + ": " + message;
}

[[noreturn]] void throw_as(Kind kind, const std::string& message) {
  if (kind == Kind::unsupported) throw Unsupported(message);
  if (kind == Kind::out_of_memory) throw OutOfMemory(message);
  if (kind == Kind::device_fault) throw DeviceFault(message);
  throw std::runtime_error(message);
}

}  // namespace

void write_success(Writer& out) { out.value(Kind::none); }

void write_failure(Writer& out) {
  const Failure failure = current_failure();
  out.value(failure.kind).array(failure.message);
}

std::vector<Reader> read_answers(const std::vector<Bytes>& replies) {
  std::vector<Reader> answers(replies.begin(), replies.end());
  Kind gravest = Kind::none;
  std::size_t culprit = 0;
  for (std::size_t rank = 0; rank < answers.size(); ++rank) {
    const auto kind = answers[rank].value<Kind>();
    if (kind <= gravest) continue;
    gravest = kind;
    culprit = rank;
  }
  if (gravest == Kind::none) return answers;
  const std::string message = answers[culprit].text();
  const bool all_alike = std::all_of(replies.begin(), replies.end(),
                                     [&](const Bytes& reply) { return reply == replies[culprit]; });
  throw_as(gravest, all_alike ? message : on_rank(culprit, message));
}

void end_job(Link& link) {
  std::cerr << "graphcode: " + on_rank(link.rank(), current_failure().message) + '\n';
  link.abort_job();
  std::abort();
}

}  // namespace graphcode::cluster
