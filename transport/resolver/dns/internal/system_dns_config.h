// What resolv.conf says. c-ares reads that file too, but its newer versions do not tell what they have found. Internal.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "netty_cpp/transport/resolver/dns/dns_server_addresses.h"
#include "netty_cpp/transport/resolver/internal/config_lines.h"

namespace netty::internal {

struct SystemDnsConfig {
  // From /etc/resolv.conf, and then the variables LOCALDOMAIN and RES_OPTIONS. Throws IOException.
  static SystemDnsConfig ofThisMachine();
  // As in the C library, what cannot be understood is skipped, and the server is 127.0.0.1 if none is named.
  static SystemDnsConfig parse(const ConfigLines& lines);

  Ref<DnsServerAddresses> provider() const {
    return rotates ? DnsServerAddresses::rotational(servers) : DnsServerAddresses::sequential(servers);
  }

  std::vector<InetSocketAddress> servers;
  std::vector<std::string> searchDomains;
  int32_t ndots = 1;
  bool rotates = false;
};

}  // namespace netty::internal
