// TCP with time limits.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace graphcode::gcsim {

class Socket {
 public:
  /// Port 0 takes any free one. Throws InputError.
  static Socket listen_on(const std::string& host, std::uint16_t port);

  Socket(Socket&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;
  Socket& operator=(Socket&&) = delete;
  ~Socket();

  /// Such as `127.0.0.1:4711`.
  std::string local_address() const;
  /// Empty if no client came in time.
  std::optional<Socket> accept(std::chrono::milliseconds patience) const;
  /// Some bytes; an empty string if the stream has ended; nothing if none came in time.
  std::optional<std::string> receive(std::chrono::milliseconds patience) const;
  /// False if the peer has gone, or took nothing for as long as `patience`.
  bool send(std::string_view bytes, std::chrono::milliseconds patience) const;
  /// Ends the connection, and wakes a thread that waits on it.
  void shut_down() const;

 private:
  explicit Socket(int descriptor) : descriptor_(descriptor) {}
  bool wait_for(short event, std::chrono::milliseconds patience) const;

  int descriptor_;
};

}  // namespace graphcode::gcsim
