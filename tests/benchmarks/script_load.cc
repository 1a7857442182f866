// Load for a server on 127.0.0.1. It sends the requests of a script, and checks every byte of each reply.
//
// Usage: script_load SCRIPT PORT CONNECTIONS IN_FLIGHT RATE TLS RECONNECT DATE
//
// SCRIPT     A file of requests and replies in turn, each after its length in decimal and a newline. The first pair
//            opens every connection, before "ready" (see turns.h). The others are used in rotation.
// IN_FLIGHT  The most requests that await a reply, one to a connection. The connections take turns.
// RATE       Requests a second, each timed from when it was due; or 0, to send as soon as a reply allows.
// TLS        0 or 1.
// RECONNECT  1 for a connection to each request, which the server must close; or 0.
// DATE       Where in each reply the value of a Date header starts, whose bytes may differ from the script's; or 0.

#include <algorithm>
#include <csignal>
#include <deque>
#include <fstream>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "netty_cpp/tests/benchmarks/client_socket.h"
#include "netty_cpp/tests/benchmarks/loopback.h"
#include "netty_cpp/tests/benchmarks/turns.h"

namespace netty::benchmark {
namespace {

struct Exchange {
  std::string request;
  std::string reply;
};

std::vector<Exchange> readScript(const char* path) {
  std::ifstream file(path, std::ios::binary);
  const auto read = [&](std::string& bytes) {
    size_t size = 0;
    if (!(file >> size) || file.get() != '\n' || size == 0 || size > 16 << 20) return false;
    bytes.resize(size);
    return file.read(bytes.data(), std::ssize(bytes)).good();
  };
  std::vector<Exchange> script;
  for (Exchange next; file.peek() != EOF; script.push_back(next)) {
    if (!read(next.request) || !read(next.reply)) errx(2, "%s is not a script", path);
  }
  if (script.size() < 2) errx(2, "%s must hold an opening and at least one more exchange", path);
  return script;
}

struct LoadOptions {
  uint16_t port;
  size_t connections;
  size_t inFlight;
  size_t rate;
  bool tls;
  bool reconnect;
  size_t dateOffset;
};

class ScriptLoad {
 public:
  ScriptLoad(std::vector<Exchange> script, const LoadOptions& options)
      : script_(std::move(script)), options_(options), connections_(options.connections) {
    // Few at a time, so that the server's backlog never overflows. TLS handshakes overlap, since each takes long.
    const size_t mostOpening = options_.tls ? 16 : 1;
    for (Connection& connection : connections_) {
      start(connection, script_.front(), Clock::now());
      while (inFlight_ >= mostOpening) poll(-1);
    }
    while (inFlight_ > 0) poll(-1);
  }

  // Starts no request that is due after `deadline`, and leaves none in flight.
  Outcome run(Clock::time_point deadline) {
    latencies_.clear();
    const bool paced = options_.rate > 0;
    for (Clock::time_point due = Clock::now(); due < deadline || latencies_.empty() || inFlight_ > 0;) {
      while (inFlight_ < options_.inFlight && (due < deadline || inFlight_ + latencies_.size() == 0)) {
        const Clock::time_point now = Clock::now();
        if (now < due) break;
        Connection& connection = *idle_.front();
        idle_.pop_front();
        start(connection, script_[1 + started_++ % (script_.size() - 1)], paced ? due : now);
        due = paced ? due + std::chrono::nanoseconds(1'000'000'000 / options_.rate) : now;
      }
      // A paced load spins, since a timer's lateness would count against the server.
      poll(paced ? 0 : -1);
    }
    const auto p99 = latencies_.begin() + std::ssize(latencies_) * 99 / 100;
    std::nth_element(latencies_.begin(), p99, latencies_.end());
    return {latencies_.size(), *p99};
  }

 private:
  struct Connection {
    std::unique_ptr<ClientSocket> socket;
    std::string_view unsent;
    std::string_view expected;
    size_t received = 0;
    bool awaitsRoom = false;
    Clock::time_point due;
  };

  uint32_t idOf(const Connection& connection) const { return &connection - connections_.data(); }

  void start(Connection& connection, const Exchange& exchange, Clock::time_point due) {
    if (connection.socket == nullptr) {
      connection.socket = std::make_unique<ClientSocket>(options_.port, tls_);
      watch(epoll_, EPOLL_CTL_ADD, connection.socket->fd(), EPOLLIN, idOf(connection));
    }
    connection.unsent = exchange.request;
    connection.expected = exchange.reply;
    connection.received = 0;
    connection.due = due;
    ++inFlight_;
    sendMore(connection);
  }

  void poll(int timeout) {
    epoll_event events[256];
    const int count = epoll_wait(epoll_, events, std::size(events), timeout);
    if (count < 0 && errno == EINTR) return;
    for (const epoll_event& event : std::span(events, checked(count, "epoll_wait"))) {
      Connection& connection = connections_[event.data.u32];
      if (!connection.unsent.empty()) sendMore(connection);
      if (connection.socket->isHandshaking() || !receiveMore(connection)) continue;
      latencies_.push_back(Clock::now() - connection.due);
      --inFlight_;
      idle_.push_back(&connection);
    }
  }

  void sendMore(Connection& connection) const {
    connection.unsent.remove_prefix(connection.socket->send(connection.unsent));
    const bool awaitsRoom = !connection.unsent.empty() && !connection.socket->isHandshaking();
    if (connection.awaitsRoom == awaitsRoom) return;
    connection.awaitsRoom = awaitsRoom;
    watch(epoll_, EPOLL_CTL_MOD, connection.socket->fd(), awaitsRoom ? EPOLLIN | EPOLLOUT : EPOLLIN, idOf(connection));
  }

  // Returns true when the exchange is complete.
  bool receiveMore(Connection& connection) {
    const std::optional<size_t> size = connection.socket->receive(inbox_);
    if (!size) return false;
    if (*size == 0) {
      if (!options_.reconnect || !connection.expected.empty()) errx(1, "the server closed a connection too early");
      connection.socket->resetOnClose();
      connection.socket.reset();
      return true;
    }
    if (options_.dateOffset > 0) overwriteDate(connection, *size);
    connection.received += *size;
    const std::string_view received(inbox_.data(), *size);
    if (!connection.expected.starts_with(received)) errx(1, "a reply differs from the script's");
    connection.expected.remove_prefix(*size);
    return connection.expected.empty() && !options_.reconnect;
  }

  // Puts the script's date in place of whatever part of the server's is among the `size` bytes just received.
  void overwriteDate(const Connection& connection, size_t size) {
    constexpr size_t kDateSize = std::string_view("Thu, 01 Jan 1970 00:00:00 GMT").size();
    const size_t start = connection.received;
    const size_t end = std::min(options_.dateOffset + kDateSize, start + std::min(size, connection.expected.size()));
    for (size_t i = std::max(options_.dateOffset, start); i < end; ++i)
      inbox_[i - start] = connection.expected[i - start];
  }

  const std::vector<Exchange> script_;
  const LoadOptions options_;
  SSL_CTX* const tls_ = options_.tls ? newTlsContext() : nullptr;
  const int epoll_ = checked(epoll_create1(0), "epoll_create1");
  std::vector<char> inbox_ = std::vector<char>(64 << 10);
  std::vector<Connection> connections_;
  std::deque<Connection*> idle_;
  std::vector<Clock::duration> latencies_;
  size_t inFlight_ = 0;
  size_t started_ = 0;
};

void runScript(std::span<char*> args) {
  if (args.size() != 9) errx(2, "usage: script_load SCRIPT PORT CONNECTIONS IN_FLIGHT RATE TLS RECONNECT DATE");
  const size_t connections = parseArgument(args[3], "CONNECTIONS", 1, 50'000);
  const LoadOptions options = {
      .port = static_cast<uint16_t>(parseArgument(args[2], "PORT", 1, UINT16_MAX)),
      .connections = connections,
      .inFlight = parseArgument(args[4], "IN_FLIGHT", 1, connections),
      .rate = parseArgument(args[5], "RATE", 0, 10'000'000),
      .tls = parseArgument(args[6], "TLS", 0, 1) == 1,
      .reconnect = parseArgument(args[7], "RECONNECT", 0, 1) == 1,
      .dateOffset = parseArgument(args[8], "DATE", 0, 4096),
  };
  std::signal(SIGPIPE, SIG_IGN);  // OpenSSL writes without MSG_NOSIGNAL.
  ScriptLoad load(readScript(args[1]), options);
  takeTurns([&](Clock::time_point deadline) { return load.run(deadline); });
}

}  // namespace
}  // namespace netty::benchmark

int main(int argc, char** argv) { netty::benchmark::runScript(std::span(argv, argc)); }
