// The transports that --transport can name. Each operating system lists its own in a file of its own.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "netty_cpp/netty.h"

namespace example {

struct TransportKind {
  template <class Group, class Server, class Client, class Datagram>
  static TransportKind of(std::string_view name) {
    return {name, [](int32_t threads) { return std::make_unique<Group>(threads); },
            [] { return netty::make<Server>(); }, [] { return netty::make<Client>(); },
            [] { return netty::make<Datagram>(); }};
  }

  std::string_view name;
  std::function<std::unique_ptr<netty::EventLoopGroup>(int32_t threads)> newGroup;
  std::function<netty::Ref<netty::ServerChannel>()> newServer;
  std::function<netty::Ref<netty::Channel>()> newClient;
  std::function<netty::Ref<netty::Channel>()> newDatagram;
};

// Those besides NIO.
std::vector<TransportKind> systemTransports();

}  // namespace example
