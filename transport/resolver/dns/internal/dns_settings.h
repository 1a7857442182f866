// What a DnsNameResolverBuilder has gathered. In a resolver's copy, every optional setting has its value. Internal.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "netty_cpp/transport/channel_factory.h"
#include "netty_cpp/transport/resolver/dns/dns_cache.h"
#include "netty_cpp/transport/resolver/dns/dns_query_lifecycle_observer.h"
#include "netty_cpp/transport/resolver/dns/dns_server_addresses.h"
#include "netty_cpp/transport/resolver/hosts_file_entries_resolver.h"

namespace netty::internal {

struct DnsSettings {
  Ref<EventLoop> loop;
  ChannelFactory<> newDatagramChannel;
  ChannelFactory<> newSocketChannel;
  SocketAddress localAddress;
  bool sharesChannel = true;

  Ref<DnsServerAddressStreamProvider> servers;
  std::optional<std::vector<std::string>> searchDomains;
  std::optional<int32_t> ndots;
  Ref<HostsFileEntriesResolver> hosts;
  Ref<DnsCache> cache;
  Ref<DnsQueryLifecycleObserverFactory> observers;

  ResolvedAddressTypes addressTypes = ResolvedAddressTypes::kIpv4Preferred;
  bool completesOncePreferredResolved = false;
  int64_t queryTimeoutMillis = 5000;
  int32_t maxQueriesPerResolve = 16;
  int32_t maxPayloadSize = 4096;
  bool usesEdns = true;
  bool recursionDesired = true;
};

}  // namespace netty::internal
