// DnsNameResolverBuilder makes DnsNameResolvers. It is a value, with Netty's defaults.
//
//   Ref<DnsNameResolver> resolver = DnsNameResolverBuilder(loop).negativeTtl(5).build();
//
// A number that is out of range throws IllegalArgumentException.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "netty_cpp/transport/resolver/dns/dns_name_resolver.h"
#include "netty_cpp/util/durations.h"

namespace netty {

// Whether the questions that are open together share a socket, or each has a source port of its own.
enum class DnsNameResolverChannelStrategy : uint8_t { kChannelPerResolver, kChannelPerResolution };

class DnsNameResolverBuilder {
  using Self = DnsNameResolverBuilder;

 public:
  DnsNameResolverBuilder() = default;
  explicit DnsNameResolverBuilder(EventLoop& loop) { eventLoop(loop); }

  Self& eventLoop(EventLoop& loop) { return settings_.loop = Ref(loop), *this; }
  // The channels for UDP, and for TCP after a truncated response. They are NIO's unless set, which suits every loop but
  // io_uring's.
  Self& datagramChannelFactory(ChannelFactory<> factory) {
    return settings_.newDatagramChannel = std::move(factory), *this;
  }
  Self& socketChannelFactory(ChannelFactory<> factory) {
    return settings_.newSocketChannel = std::move(factory), *this;
  }
  template <class C>
  Self& datagramChannelType() {
    return datagramChannelFactory([] { return make<C>(); });
  }
  template <class C>
  Self& socketChannelType() {
    return socketChannelFactory([] { return make<C>(); });
  }
  Self& datagramChannelStrategy(DnsNameResolverChannelStrategy strategy) {
    return settings_.sharesChannel = strategy == DnsNameResolverChannelStrategy::kChannelPerResolver, *this;
  }
  // Its port should be 0, since there may be several channels at once.
  Self& localAddress(SocketAddress address) { return settings_.localAddress = std::move(address), *this; }

  // Unless they are set, build() reads these four from the system's files.
  Self& nameServerProvider(Ref<DnsServerAddressStreamProvider> provider) {
    return settings_.servers = std::move(provider), *this;
  }
  Self& searchDomains(std::vector<std::string> domains);
  // A name with at least this many dots is tried as it is before the search domains, and any other after them.
  Self& ndots(int32_t ndots);
  Self& hostsFileEntriesResolver(Ref<HostsFileEntriesResolver> hosts) {
    return settings_.hosts = std::move(hosts), *this;
  }

  // Set either a cache, or the times in seconds of the DefaultDnsCache that is otherwise made.
  Self& resolveCache(Ref<DnsCache> cache) { return settings_.cache = std::move(cache), *this; }
  Self& ttl(InSeconds<int32_t> minTtl, InSeconds<int32_t> maxTtl) { return ttl_.emplace(minTtl, maxTtl), *this; }
  Self& negativeTtl(InSeconds<int32_t> negativeTtl) { return negativeTtl_ = negativeTtl, *this; }

  Self& resolvedAddressTypes(ResolvedAddressTypes types) { return settings_.addressTypes = types, *this; }
  // Whether resolveAll() leaves out the other family, if the preferred one has answered first.
  Self& completeOncePreferredResolved(bool early) { return settings_.completesOncePreferredResolved = early, *this; }
  // For one question to one server, which is repeated within that time. It is 5,000 by default.
  Self& queryTimeoutMillis(InMillis<int64_t> millis);
  // For one type of one full name, across servers and aliases. It is 16 by default.
  Self& maxQueriesPerResolve(int32_t count);
  // The size of datagram that EDNS offers to take, from 512 to the default of 4,096.
  Self& maxPayloadSize(int32_t size);
  Self& optResourceEnabled(bool enabled) { return settings_.usesEdns = enabled, *this; }
  Self& recursionDesired(bool desired) { return settings_.recursionDesired = desired, *this; }
  Self& dnsQueryLifecycleObserverFactory(Ref<DnsQueryLifecycleObserverFactory> factory) {
    return settings_.observers = std::move(factory), *this;
  }

  Self copy() const { return *this; }
  // Throws IllegalStateException if the loop is not set, or the settings conflict, and IOException if the system's
  // settings cannot be read.
  Ref<DnsNameResolver> build() const { return build(completed()); }

  // For the groups, which complete the settings once and build a resolver for each loop.
  internal::DnsSettings completed() const;
  static Ref<DnsNameResolver> build(internal::DnsSettings settings);

 private:
  internal::DnsSettings settings_;
  std::optional<std::pair<int32_t, int32_t>> ttl_;
  std::optional<int32_t> negativeTtl_;
};

}  // namespace netty
