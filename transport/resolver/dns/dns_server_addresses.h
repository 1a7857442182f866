// Which name servers a DnsNameResolver asks, and in which order. Providers and DnsServerAddresses are counted, and
// several loops may call one at once.
//
//   builder.nameServerProvider(make<SingletonDnsServerAddressStreamProvider>(InetSocketAddress("10.0.0.2", 53)));
//
// Each list of servers must have at least one, and only IP addresses; otherwise IllegalArgumentException is thrown.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "netty_cpp/util/ref.h"
#include "netty_cpp/util/socket_address.h"

namespace netty {

// The servers for one question. It is a value, and starts again after its last server.
class DnsServerAddressStream {
 public:
  explicit DnsServerAddressStream(std::vector<InetSocketAddress> servers);

  InetSocketAddress next() { return servers_[next_++ % servers_.size()]; }
  int32_t size() const { return static_cast<int32_t>(servers_.size()); }
  DnsServerAddressStream duplicate() const { return *this; }

 private:
  std::vector<InetSocketAddress> servers_;
  size_t next_ = 0;
};

class DnsServerAddressStreamProvider : public ReferenceCounted {
 public:
  // It is called on a loop, so it must not block. The name ends with a dot.
  virtual DnsServerAddressStream nameServerAddressStream(std::string_view hostname) = 0;
};

// A fixed list of servers, which is the same for every name.
class DnsServerAddresses : public DnsServerAddressStreamProvider {
 public:
  using List = std::vector<InetSocketAddress>;
  enum class Order : uint8_t { kSequential, kRotational, kShuffled };

  // Each stream starts with the first server, with the server after that of the last stream, or anywhere.
  static Ref<DnsServerAddresses> sequential(List servers) {
    return make<DnsServerAddresses>(std::move(servers), Order::kSequential);
  }
  static Ref<DnsServerAddresses> rotational(List servers) {
    return make<DnsServerAddresses>(std::move(servers), Order::kRotational);
  }
  static Ref<DnsServerAddresses> shuffled(List servers) {
    return make<DnsServerAddresses>(std::move(servers), Order::kShuffled);
  }
  static Ref<DnsServerAddresses> singleton(const InetSocketAddress& server) { return sequential({server}); }

  DnsServerAddresses(List servers, Order order);

  DnsServerAddressStream stream();
  DnsServerAddressStream nameServerAddressStream(std::string_view hostname) final { return stream(); }

 private:
  const List servers_;
  const Order order_;
  std::atomic<size_t> streams_ = 0;
};

class SingletonDnsServerAddressStreamProvider final : public DnsServerAddresses {
 public:
  explicit SingletonDnsServerAddressStreamProvider(const InetSocketAddress& server)
      : DnsServerAddresses({server}, Order::kSequential) {}
};

class SequentialDnsServerAddressStreamProvider final : public DnsServerAddresses {
 public:
  explicit SequentialDnsServerAddressStreamProvider(List servers)
      : DnsServerAddresses(std::move(servers), Order::kSequential) {}
};

class DefaultDnsServerAddressStreamProvider {
 public:
  DefaultDnsServerAddressStreamProvider() = delete;

  // What platformDefault() gave at the first call.
  static DnsServerAddressStreamProvider& instance();
};

class DnsServerAddressStreamProviders {
 public:
  DnsServerAddressStreamProviders() = delete;

  // The servers that /etc/resolv.conf or another such file names at the time of the call, or else 127.0.0.1. Both throw
  // IOException if the file cannot be read, though /etc/resolv.conf may be missing.
  static Ref<DnsServerAddressStreamProvider> platformDefault();
  static Ref<DnsServerAddressStreamProvider> fromResolvConf(const std::string& path);
};

}  // namespace netty
