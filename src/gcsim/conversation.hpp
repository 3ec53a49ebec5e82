#pragma once

#include <chrono>

#include "gcsim/service.hpp"
#include "gcsim/socket.hpp"

namespace graphcode::gcsim {

/// Serves one client, from the greeting until it quits, hangs up, or neither asks nor takes its
/// reply for as long as `idle`. A query that fails is answered with the cause.
void converse(const Socket& client, Service& service, std::chrono::seconds idle);

}  // namespace graphcode::gcsim
