// What the examples share, so that each can be about its handlers: the common flags, errors, and signals.
#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "netty_cpp/netty.h"

namespace example {

// Parses the flags and gives what `body` returns. If that throws, it prints one line and gives 1.
int run(int argc, char** argv, std::string_view description, const std::function<int()>& body);

// --host and --port.
netty::InetSocketAddress address();

// The loops and the channel classes that --threads and --transport ask for. Declare it after whatever handlers use.
class Transport {
 public:
  Transport();

  netty::EventLoopGroup& group() { return *group_; }
  // These have their group and channel class set.
  netty::ServerBootstrap server() const { return server_; }
  netty::Bootstrap client() const { return client_; }
  netty::Bootstrap datagram() const { return datagram_; }
  // Whether the channels take UnixChannelOption::kSoReuseport.
  bool canSharePort() const { return canSharePort_; }

  // Has serve() call this on its own thread at each SIGHUP.
  void onHangUp(std::function<void()> action) { onHangUp_ = std::move(action); }

  // Has serve() drain this server too. Call it from `onceListening`.
  void alsoDrain(netty::Ref<netty::Channel> server) { servers_.push_back(std::move(server)); }
  // The address that serve() has bound.
  netty::SocketAddress localAddress() const { return servers_.at(0)->localAddress(); }

  // Binds to address(), prints "listening on HOST:PORT", and drains and shuts down on SIGINT or SIGTERM. Call it before
  // anything starts a thread, or that thread may get the signal. `onceListening` may start threads.
  template <class AnyBootstrap>
  int serve(const AnyBootstrap& bootstrap, const std::function<void()>& onceListening = [] {}) {
    return serveBound([&] { return bootstrap.bind(address()); }, onceListening);
  }

 private:
  int serveBound(const std::function<netty::ChannelFuture()>& bind, const std::function<void()>& onceListening);

  std::unique_ptr<netty::EventLoopGroup> group_;
  netty::ServerBootstrap server_;
  netty::Bootstrap client_;
  netty::Bootstrap datagram_;
  std::function<void()> onHangUp_;
  std::vector<netty::Ref<netty::Channel>> servers_;
  bool canSharePort_ = false;
};

}  // namespace example
