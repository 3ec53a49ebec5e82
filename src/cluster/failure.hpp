// An exception on any rank becomes an exception of the same kind on rank 0.
#pragma once

#include <vector>

#include "cluster/message.hpp"

namespace graphcode::cluster {

/// Starts a reply that holds an answer.
void write_success(Writer& out);

/// Writes the exception that is being handled as a whole reply.
void write_failure(Writer& out);

/// Readers of the ranks' answers. Throws the gravest failure, naming its rank unless all had it.
std::vector<Reader> read_answers(const std::vector<Bytes>& replies);

/// Prints the exception that is being handled, and ends every rank.
[[noreturn]] void end_job(Link& link);

}  // namespace graphcode::cluster
