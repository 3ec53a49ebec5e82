#pragma once

#include <chrono>
#include <cstddef>

#include "gcsim/service.hpp"
#include "gcsim/socket.hpp"

namespace graphcode::gcsim {

struct ServerLimits {
  std::size_t connections;
  std::chrono::seconds idle;  ///< For a client that neither asks nor takes its reply.
};

/// Serves the clients of `listener`, each on its own thread. No client or query can end it.
[[noreturn]] void serve(const Socket& listener, Service& service, const ServerLimits& limits);

}  // namespace graphcode::gcsim
