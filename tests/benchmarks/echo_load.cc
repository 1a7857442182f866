// Load for an echo server on 127.0.0.1. Each connection keeps one message in flight, and every echoed byte is checked.
//
// Usage: echo_load PORT CONNECTIONS BYTES SECONDS [FRAMES]
//
// A message is BYTES long or, if FRAMES is given, is a batch of that many frames: a 4-byte length, then BYTES.
//
// So that the caller can meter the server between the phases, it:
//   1. connects, echoes once on each connection, and prints "ready";
//   2. for each line on standard input, runs for SECONDS and prints the result as JSON;
//   3. closes the connections when standard input ends.
// A phase that overruns by a minute ends the program.

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <random>
#include <span>
#include <string_view>
#include <vector>

#include "netty_cpp/tests/benchmarks/loopback.h"

namespace netty::benchmark {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr unsigned kGraceSeconds = 60;
// Messages are windows on one random pattern, at this many offsets, so that a stale or misrouted echo differs.
constexpr size_t kOffsets = 4093;

constexpr size_t kPrefixBytes = 4;

class EchoLoad {
 public:
  // With no frames, a message is plain bytes.
  EchoLoad(uint16_t port, size_t connections, size_t bytes, size_t frames)
      : stride_(frames == 0 ? 1 : kPrefixBytes + bytes),
        messageBytes_(frames == 0 ? bytes : frames * stride_),
        pattern_(messageBytes_ + kOffsets * stride_),
        inbox_(messageBytes_ + 1) {
    std::generate(pattern_.begin(), pattern_.end(), [random = std::mt19937(1)]() mutable { return random(); });
    if (frames > 0) {
      const uint32_t prefix = htonl(bytes);
      for (size_t at = 0; at < pattern_.size(); at += stride_) std::memcpy(&pattern_[at], &prefix, kPrefixBytes);
    }
    const sockaddr_in server = loopback(port);
    for (uint32_t id = 0; id < connections; ++id) {
      const int fd = checked(socket(AF_INET, SOCK_STREAM, 0), "socket");
      checked(connect(fd, reinterpret_cast<const sockaddr*>(&server), sizeof server), "connect");
      setNoDelay(fd);
      watch(epoll_, EPOLL_CTL_ADD, fd, EPOLLIN, id);
      connections_.push_back({.fd = fd, .id = id});
      // One at a time, so that the server's backlog never overflows.
      exchange(std::span(connections_).last(1), Clock::now());
    }
  }

  void runAndReport(Seconds duration) {
    latencies_.clear();
    const Clock::time_point start = Clock::now();
    exchange(connections_, start + std::chrono::duration_cast<Clock::duration>(duration));
    const Seconds elapsed = Clock::now() - start;
    const auto p99 = latencies_.begin() + std::ssize(latencies_) * 99 / 100;
    std::nth_element(latencies_.begin(), p99, latencies_.end());
    std::printf("{\"messages\": %zu, \"seconds\": %.6f, \"p99_seconds\": %.9f}\n", latencies_.size(), elapsed.count(),
                Seconds(*p99).count());
  }

 private:
  struct Connection {
    int fd;
    uint32_t id;
    const char* message = nullptr;
    size_t sent = 0;
    size_t received = 0;
    bool awaitsRoom = false;
    Clock::time_point start = {};
  };

  // Echoes at least once on each of `active`, starts no message after `deadline`, and leaves none in flight.
  void exchange(std::span<Connection> active, Clock::time_point deadline) {
    for (Connection& connection : active) startMessage(connection, Clock::now());
    for (size_t inFlight = active.size(); inFlight > 0;) {
      epoll_event events[256];
      const int count = epoll_wait(epoll_, events, std::size(events), -1);
      if (count < 0 && errno == EINTR) continue;
      for (const epoll_event& event : std::span(events, checked(count, "epoll_wait"))) {
        Connection& connection = connections_[event.data.u32];
        if ((event.events & EPOLLOUT) != 0) sendMore(connection);
        if (!receiveMore(connection)) continue;
        const Clock::time_point now = Clock::now();
        latencies_.push_back(now - connection.start);
        if (now < deadline) {
          startMessage(connection, now);
        } else {
          --inFlight;
        }
      }
    }
  }

  void startMessage(Connection& connection, Clock::time_point now) {
    connection.message = pattern_.data() + started_++ % kOffsets * stride_;
    connection.sent = connection.received = 0;
    connection.start = now;
    sendMore(connection);
  }

  void sendMore(Connection& connection) const {
    const ssize_t size = send(connection.fd, connection.message + connection.sent, messageBytes_ - connection.sent,
                              MSG_DONTWAIT | MSG_NOSIGNAL);
    if (size >= 0 || errno != EAGAIN) connection.sent += checked(size, "send");
    if (connection.awaitsRoom == (connection.sent < messageBytes_)) return;
    connection.awaitsRoom = !connection.awaitsRoom;
    watch(epoll_, EPOLL_CTL_MOD, connection.fd, connection.awaitsRoom ? EPOLLIN | EPOLLOUT : EPOLLIN, connection.id);
  }

  // Returns true when the echo is complete.
  bool receiveMore(Connection& connection) {
    const ssize_t result = recv(connection.fd, inbox_.data(), inbox_.size(), MSG_DONTWAIT);
    if (result < 0 && errno == EAGAIN) return false;
    const size_t size = checked(result, "recv");
    if (size == 0) errx(1, "the server closed connection %u", connection.id);
    if (size > connection.sent - connection.received ||
        std::memcmp(inbox_.data(), connection.message + connection.received, size) != 0) {
      errx(1, "the echo on connection %u differs from what was sent", connection.id);
    }
    connection.received += size;
    return connection.received == messageBytes_;
  }

  const int epoll_ = checked(epoll_create1(0), "epoll_create1");
  const size_t stride_;  // Between the offsets at which a message may start.
  const size_t messageBytes_;
  std::vector<char> pattern_;
  std::vector<char> inbox_;
  std::vector<Connection> connections_;
  std::vector<Clock::duration> latencies_;
  size_t started_ = 0;
};

template <class T>
T parse(std::string_view text, const char* name, T limit) {
  T value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end() || !(value > 0 && value <= limit)) {
    errx(2, "%s must be a number above 0 and at most %.0f", name, static_cast<double>(limit));
  }
  return value;
}

void run(std::span<char*> args) {
  if (args.size() != 5 && args.size() != 6) errx(2, "usage: echo_load PORT CONNECTIONS BYTES SECONDS [FRAMES]");
  const int frames = args.size() == 6 ? parse(args[5], "FRAMES", 1024) : 0;
  const Seconds duration(parse(args[4], "SECONDS", 300.0));
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  alarm(kGraceSeconds);
  EchoLoad load(parse<uint16_t>(args[1], "PORT", UINT16_MAX), parse(args[2], "CONNECTIONS", 50'000),
                parse(args[3], "BYTES", frames == 0 ? 16 << 20 : 16 << 10), frames);
  std::puts("ready");
  alarm(kGraceSeconds);
  for (int c = 0; (c = std::getchar()) != EOF;) {
    if (c != '\n') continue;
    alarm(static_cast<unsigned>(duration.count()) + kGraceSeconds);
    load.runAndReport(duration);
  }
}

}  // namespace
}  // namespace netty::benchmark

int main(int argc, char** argv) { netty::benchmark::run(std::span(argv, argc)); }
