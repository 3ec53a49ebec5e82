#include "gcsim/conversation.hpp"

#include <new>
#include <utility>

#include "core/printable.hpp"
#include "gcsim/protocol.hpp"

namespace graphcode::gcsim {
namespace {

/// GMAF sends no line end, so this much silence ends a request too.
constexpr std::chrono::milliseconds request_silence(200);
/// GMAF reads on until this line, so it ends the reply to every query, even to one that failed.
constexpr std::string_view query_end = "\r\nmetrics complete";
constexpr std::string_view reply_end("\r\0", 2);

class Conversation {
 public:
  Conversation(const Socket& socket, Service& service, std::chrono::seconds idle)
      : socket_(socket),
        service_(service),
        idle_(idle),
        rows_([this](std::string_view text) { return socket_.send(text, idle_); }) {}

  void run() {
    while (send_prompt()) {
      const Request request = next_request();
      if (request.kind == Request::Kind::quit) return;
      if (request.kind != Request::Kind::query) {
        unsent_ += invalid_query;
      } else if (!answer_query(request.item)) {
        return;
      }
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

  /// Without an answer, it leaves the reason to be sent.
  std::optional<Answer> try_to_rank(const std::string& item) {
    std::string cause;
    try {
      std::optional<Answer> answer = service_.rank(item);
      if (!answer) unsent_ += "Item not found";
      return answer;
    } catch (const std::bad_alloc&) {
      cause = "out of memory";
    } catch (const std::exception& error) {
      cause = printable(error.what());
    }
    service_.report_failure("the query for '" + printable(item) + "' failed: " + cause);
    unsent_ += "Query failed: " + cause;
    return std::nullopt;
  }

  // These return whether the client still listens.

  bool answer_query(const std::string& item) {
    if (const std::optional<Answer> answer = try_to_rank(item)) {
      unsent_ += '[';
      if (!flush() || !service_.write_json(*answer, rows_)) return false;
      unsent_ += ']';
    }
    unsent_ += query_end;
    return true;
  }

  bool send_prompt() {
    unsent_.append(prompt).append("\r\n");
    return flush();
  }

  bool flush() { return socket_.send(std::exchange(unsent_, {}), idle_); }

  const Socket& socket_;
  Service& service_;
  std::chrono::milliseconds idle_;
  RequestBuffer requests_;
  RowWriter rows_;
  std::string unsent_;
};

}  // namespace

void converse(const Socket& client, Service& service, std::chrono::seconds idle) {
  Conversation(client, service, idle).run();
}

}  // namespace graphcode::gcsim
