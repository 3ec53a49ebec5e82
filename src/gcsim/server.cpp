#include "gcsim/server.hpp"

#include <future>
#include <list>
#include <utility>

#include "gcsim/conversation.hpp"

namespace graphcode::gcsim {
namespace {

constexpr std::chrono::milliseconds tidy_interval(100);

void report_lost_connection(Service& service, const std::exception& error) {
  service.report_failure(std::string("a connection was closed: ") + error.what());
}

/// Owns a client's socket and thread.
class Connection {
 public:
  Connection(Socket socket, Service& service, std::chrono::seconds idle)
      : socket_(std::move(socket)), thread_(std::async(std::launch::async, [this, &service, idle] {
          try {
            converse(socket_, service, idle);
          } catch (const std::exception& error) {
            report_lost_connection(service, error);
          }
          socket_.shut_down();
        })) {}
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() { socket_.shut_down(); }

  bool has_ended() const {
    return thread_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  }

 private:
  Socket socket_;
  std::future<void> thread_;
};

}  // namespace

void serve(const Socket& listener, Service& service, const ServerLimits& limits) {
  std::list<Connection> connections;
  for (;;) {
    std::optional<Socket> client = listener.accept(tidy_interval);
    connections.remove_if([](const Connection& connection) { return connection.has_ended(); });
    if (!client) continue;
    if (connections.size() >= limits.connections) {
      client->send("Too many connections\r\n", {});
      continue;
    }
    try {
      connections.emplace_back(std::move(*client), service, limits.idle);
    } catch (const std::exception& error) {
      report_lost_connection(service, error);
    }
  }
}

}  // namespace graphcode::gcsim
