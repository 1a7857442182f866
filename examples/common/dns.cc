#include "netty_cpp/examples/common/dns.h"

#include <string>

#include "absl/flags/flag.h"
#include "netty_cpp/transport/resolver/dns/dns_address_resolver_group.h"

ABSL_FLAG(std::string, dns, "", "The name server to ask, as IP:PORT; by default the system's");

namespace example {

using namespace netty;

Ref<AddressResolver> newResolver(const Transport& transport) {
  DnsNameResolverBuilder builder;
  builder.datagramChannelFactory(transport.datagram().config().channelFactory())
      .socketChannelFactory(transport.client().config().channelFactory());
  builder.negativeTtl(1);  // Otherwise each request for a name that is missing would be a query.
  if (const std::string server = absl::GetFlag(FLAGS_dns); !server.empty()) {
    builder.nameServerProvider(DnsServerAddresses::singleton(InetSocketAddress::parse(server)))
        .searchDomains({})
        .ndots(1);
  }
  return make<DnsAddressResolverGroup>(builder);
}

}  // namespace example
