#include "netty_cpp/transport/resolver/dns/dns_name_resolver_builder.h"

#include <algorithm>

#include "netty_cpp/transport/nio/nio_datagram_channel.h"
#include "netty_cpp/transport/nio/nio_event_loop.h"
#include "netty_cpp/transport/nio/nio_socket_channel.h"
#include "netty_cpp/transport/resolver/dns/internal/system_dns_config.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {

DnsNameResolverBuilder& DnsNameResolverBuilder::searchDomains(std::vector<std::string> domains) {
  for (std::string& domain : domains) domain = DnsQuestion(domain, DnsRecordType::kA).name();
  settings_.searchDomains = std::move(domains);
  return *this;
}

DnsNameResolverBuilder& DnsNameResolverBuilder::ndots(int32_t ndots) {
  settings_.ndots = internal::checkAtLeast(0, ndots, "ndots");
  return *this;
}

DnsNameResolverBuilder& DnsNameResolverBuilder::queryTimeoutMillis(InMillis<int64_t> millis) {
  settings_.queryTimeoutMillis = internal::checkAtLeast<int64_t>(1, millis, "queryTimeoutMillis");
  return *this;
}

DnsNameResolverBuilder& DnsNameResolverBuilder::maxQueriesPerResolve(int32_t count) {
  settings_.maxQueriesPerResolve = internal::checkAtLeast(1, count, "maxQueriesPerResolve");
  return *this;
}

DnsNameResolverBuilder& DnsNameResolverBuilder::maxPayloadSize(int32_t size) {
  settings_.maxPayloadSize = internal::checkInRange(512, 4096, size, "maxPayloadSize");
  return *this;
}

internal::DnsSettings DnsNameResolverBuilder::completed() const {
  internal::DnsSettings settings = settings_;
  if (settings.cache && (ttl_ || negativeTtl_))
    throw IllegalStateException("set either resolveCache() or the TTLs, not both");
  if (!settings.cache) {
    const auto [minTtl, maxTtl] = ttl_.value_or(std::pair(0, INT32_MAX));
    settings.cache = make<DefaultDnsCache>(minTtl, maxTtl, negativeTtl_.value_or(0));
  }
  if (!settings.hosts) settings.hosts = Ref(HostsFileEntriesResolver::defaultResolver());
  if (!settings.servers || !settings.searchDomains || !settings.ndots) {
    const auto system = internal::SystemDnsConfig::ofThisMachine();
    if (!settings.servers) settings.servers = system.provider();
    if (!settings.searchDomains) settings.searchDomains = system.searchDomains;
    if (!settings.ndots) settings.ndots = system.ndots;
  }
  return settings;
}

Ref<DnsNameResolver> DnsNameResolverBuilder::build(internal::DnsSettings settings) {
  if (!settings.loop) throw IllegalStateException("the builder has no loop: call eventLoop()");
  if (!settings.loop.is<NioEventLoop>() && !(settings.newDatagramChannel && settings.newSocketChannel)) {
    throw IllegalStateException(
        "this loop cannot run NIO's channels: call datagramChannelType<T>() and socketChannelType<T>()");
  }
  if (!settings.newDatagramChannel) settings.newDatagramChannel = [] { return make<NioDatagramChannel>(); };
  if (!settings.newSocketChannel) settings.newSocketChannel = [] { return make<NioSocketChannel>(); };
  return make<DnsNameResolver>(std::move(settings));
}

}  // namespace netty
