#include "gcsim/server.hpp"

#include <future>
#include <list>
#include <utility>

#include "gcsim/protocol.hpp"

namespace graphcode::gcsim {
namespace {

/// GMAF sends no line end, so this much silence ends a request too.
constexpr std::chrono::milliseconds request_silence(200);
constexpr std::chrono::milliseconds tidy_interval(100);
constexpr std::size_t send_bytes = std::size_t{64} << 10U;
constexpr std::string_view reply_end("\r\0", 2);

/// One client, from the greeting to the end of the connection.
class Conversation {
 public:
  Conversation(const Socket& socket, Searcher& searcher, std::chrono::seconds idle)
      : socket_(socket), searcher_(searcher), idle_(idle) {}

  void run() {
    while (send_prompt()) {
      const Request request = next_request();
      if (request.kind == Request::Kind::quit || !reply_to(request)) return;
      unsent_ += reply_end;
      if (request.kind == Request::Kind::too_long) {
        flush();
        return;
      }
    }
  }

 private:
  Request next_request() {
    for (;;) {
      if (std::optional<Request> request = requests_.take_line()) return *request;
      const auto bytes = socket_.receive(requests_.empty() ? idle_ : request_silence);
      if (!bytes || bytes->empty()) break;
      requests_.append(*bytes);
    }
    return requests_.empty() ? Request{Request::Kind::quit, {}} : requests_.take_rest();
  }

  /// This and those below return whether the client still listens.
  bool reply_to(const Request& request) {
    if (request.kind != Request::Kind::query) {
      unsent_ += invalid_query;
      return true;
    }
    const std::optional<Answer> answer = searcher_.rank(request.item);
    if (answer) return send_ranking(*answer);
    unsent_ += "Item not found";
    return true;
  }

  bool send_ranking(const Answer& answer) {
    char separator = '[';
    for (const Hit& hit : answer.hits) {
      const Span<const char> name = searcher_.names().view(hit.index);
      unsent_ += std::exchange(separator, ',');
      unsent_ += hit_as_json({name.data(), name.size()}, metrics_of(hit.score, answer.query));
      if (unsent_.size() >= send_bytes && !flush()) return false;
    }
    unsent_ += "]\r\nmetrics complete";
    return true;
  }

  bool send_prompt() {
    unsent_.append(prompt).append("\r\n");
    return flush();
  }

  bool flush() { return socket_.send(std::exchange(unsent_, {}), idle_); }

  const Socket& socket_;
  Searcher& searcher_;
  std::chrono::milliseconds idle_;
  RequestBuffer requests_;
  std::string unsent_;
};

/// Owns a client's socket and thread.
class Connection {
 public:
  Connection(Socket socket, Searcher& searcher, std::chrono::seconds idle)
      : socket_(std::move(socket)), thread_(std::async(std::launch::async, [this, &searcher, idle] {
          Conversation(socket_, searcher, idle).run();
          socket_.shut_down();
        })) {}
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() { socket_.shut_down(); }

  /// Throws what the thread threw.
  bool has_ended() {
    if (thread_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
    thread_.get();
    return true;
  }

 private:
  Socket socket_;
  std::future<void> thread_;
};

}  // namespace

void serve(const Socket& listener, Searcher& searcher, const ServerLimits& limits) {
  std::list<Connection> connections;
  for (;;) {
    std::optional<Socket> client = listener.accept(tidy_interval);
    connections.remove_if([](Connection& connection) { return connection.has_ended(); });
    if (!client) continue;
    if (connections.size() < limits.connections) {
      connections.emplace_back(std::move(*client), searcher, limits.idle);
    } else {
      client->send("Too many connections\r\n", {});
    }
  }
}

}  // namespace graphcode::gcsim
