#include "netty_cpp/transport/resolver/dns/dns_server_addresses.h"

#include <algorithm>
#include <random>

#include "netty_cpp/transport/resolver/dns/internal/system_dns_config.h"
#include "netty_cpp/util/exceptions.h"

namespace netty {
namespace {

std::vector<InetSocketAddress> checkServers(std::vector<InetSocketAddress> servers) {
  if (servers.empty()) throw IllegalArgumentException("the list of name servers is empty");
  for (const InetSocketAddress& server : servers) {
    if (server.isUnresolved())
      throw IllegalArgumentException("a name server needs an IP address, not " + server.toString());
  }
  return servers;
}

}  // namespace

DnsServerAddressStream::DnsServerAddressStream(std::vector<InetSocketAddress> servers)
    : servers_(checkServers(std::move(servers))) {}

DnsServerAddresses::DnsServerAddresses(List servers, Order order)
    : servers_(checkServers(std::move(servers))), order_(order) {}

DnsServerAddressStream DnsServerAddresses::stream() {
  List servers = servers_;
  if (order_ == Order::kRotational) {
    std::rotate(servers.begin(), servers.begin() + static_cast<ptrdiff_t>(streams_++ % servers.size()), servers.end());
  } else if (order_ == Order::kShuffled) {
    static thread_local std::minstd_rand random(std::random_device{}());
    std::shuffle(servers.begin(), servers.end(), random);
  }
  return DnsServerAddressStream(std::move(servers));
}

DnsServerAddressStreamProvider& DefaultDnsServerAddressStreamProvider::instance() {
  static DnsServerAddressStreamProvider* const provider = DnsServerAddressStreamProviders::platformDefault().detach();
  return *provider;
}

Ref<DnsServerAddressStreamProvider> DnsServerAddressStreamProviders::platformDefault() {
  return internal::SystemDnsConfig::ofThisMachine().provider();
}

Ref<DnsServerAddressStreamProvider> DnsServerAddressStreamProviders::fromResolvConf(const std::string& path) {
  return internal::SystemDnsConfig::parse(internal::readConfigLines(path)).provider();
}

}  // namespace netty
