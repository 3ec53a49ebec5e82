#include "gcsim/socket.hpp"

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <memory>
#include <system_error>
#include <thread>

#include "graphcode/errors.hpp"

namespace graphcode::gcsim {
namespace {

constexpr std::size_t receive_bytes = 4096;
constexpr int socket_flags = SOCK_NONBLOCK | SOCK_CLOEXEC;

void switch_on(int descriptor, int level, int option) {
  const int on = 1;
  setsockopt(descriptor, level, option, &on, sizeof(on));
}

bool worth_retrying() { return errno == EAGAIN || errno == EINTR; }

}  // namespace

Socket Socket::listen_on(const std::string& host, std::uint16_t port) {
  const std::string failure = "cannot listen on " + host + ":" + std::to_string(port) + ": ";
  addrinfo wanted{};
  wanted.ai_socktype = SOCK_STREAM;
  addrinfo* found = nullptr;
  const int status = getaddrinfo(host.c_str(), std::to_string(port).c_str(), &wanted, &found);
  if (status != 0) throw InputError(failure + gai_strerror(status) + "; check --host");
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> addresses(found, freeaddrinfo);
  int error = 0;
  for (const addrinfo* address = found; address != nullptr; address = address->ai_next) {
    Socket listener(socket(address->ai_family, SOCK_STREAM | socket_flags, 0));
    switch_on(listener.descriptor_, SOL_SOCKET, SO_REUSEADDR);
    if (bind(listener.descriptor_, address->ai_addr, address->ai_addrlen) == 0 &&
        listen(listener.descriptor_, SOMAXCONN) == 0) {
      return listener;
    }
    error = errno;
    if (error == EADDRINUSE) break;
  }
  throw InputError(failure + std::generic_category().message(error) +
                   "; choose another --port or --host");
}

Socket::~Socket() {
  if (descriptor_ >= 0) close(descriptor_);
}

std::string Socket::local_address() const {
  sockaddr_storage storage{};
  auto* address = reinterpret_cast<sockaddr*>(&storage);
  socklen_t size = sizeof(storage);
  std::array<char, NI_MAXHOST> host{};
  std::array<char, NI_MAXSERV> port{};
  if (getsockname(descriptor_, address, &size) != 0 ||
      getnameinfo(address, size, host.data(), host.size(), port.data(), port.size(),
                  NI_NUMERICHOST | NI_NUMERICSERV) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot read the socket's address");
  }
  const std::string name = host.data();
  return (storage.ss_family == AF_INET6 ? "[" + name + "]" : name) + ":" + port.data();
}

std::optional<Socket> Socket::accept(std::chrono::milliseconds patience) const {
  if (!wait_for(POLLIN, patience)) return std::nullopt;
  Socket client(accept4(descriptor_, nullptr, nullptr, socket_flags));
  if (client.descriptor_ < 0) {
    // Out of descriptors, the client stays queued, and trying again at once would spin.
    if (errno == EMFILE || errno == ENFILE) std::this_thread::sleep_for(patience);
    return std::nullopt;
  }
  switch_on(client.descriptor_, IPPROTO_TCP, TCP_NODELAY);
  return client;
}

std::optional<std::string> Socket::receive(std::chrono::milliseconds patience) const {
  std::array<char, receive_bytes> bytes{};
  while (wait_for(POLLIN, patience)) {
    const ssize_t count = recv(descriptor_, bytes.data(), bytes.size(), 0);
    if (count >= 0) return std::string(bytes.data(), static_cast<std::size_t>(count));
    if (!worth_retrying()) return "";
  }
  return std::nullopt;
}

bool Socket::send(std::string_view bytes, std::chrono::milliseconds patience) const {
  while (!bytes.empty()) {
    const ssize_t count = ::send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(count));
    } else if (!worth_retrying() || !wait_for(POLLOUT, patience)) {
      return false;
    }
  }
  return true;
}

void Socket::shut_down() const { shutdown(descriptor_, SHUT_RDWR); }

bool Socket::wait_for(short event, std::chrono::milliseconds patience) const {
  pollfd watched{descriptor_, event, 0};
  return TEMP_FAILURE_RETRY(poll(&watched, 1, static_cast<int>(patience.count()))) > 0;
}

}  // namespace graphcode::gcsim
