#pragma once

#include <chrono>
#include <cstddef>

#include "gcsim/searcher.hpp"
#include "gcsim/socket.hpp"

namespace graphcode::gcsim {

struct ServerLimits {
  std::size_t connections;
  std::chrono::seconds idle;  ///< For a client that neither asks nor takes its reply.
};

/// Serves the clients of `listener`, each on its own thread. No client can end it: it leaves only
/// by the exception of a search that failed.
[[noreturn]] void serve(const Socket& listener, Searcher& searcher, const ServerLimits& limits);

}  // namespace graphcode::gcsim
