#include "netty_cpp/transport/resolver/dns/internal/system_dns_config.h"

#include <algorithm>
#include <cstdlib>
#include <span>
#include <sstream>

#include "absl/strings/numbers.h"
#include "netty_cpp/util/exceptions.h"

namespace netty::internal {

SystemDnsConfig SystemDnsConfig::ofThisMachine() {
  ConfigLines lines;
  try {
    lines = readConfigLines("/etc/resolv.conf");
  } catch (const IOException& failure) {
    if (failure.code() != std::errc::no_such_file_or_directory) throw;
  }
  for (const auto& [variable, keyword] : {std::pair("LOCALDOMAIN", "search "), std::pair("RES_OPTIONS", "options ")}) {
    const char* value = std::getenv(variable);
    std::istringstream text(value != nullptr ? keyword + std::string(value) : "");
    for (std::vector<std::string>& words : readConfigLines(text)) lines.push_back(std::move(words));
  }
  return parse(lines);
}

SystemDnsConfig SystemDnsConfig::parse(const ConfigLines& lines) {
  SystemDnsConfig config;
  for (const std::vector<std::string>& words : lines) {
    const std::span values = std::span(words).subspan(1);
    if (words[0] == "nameserver" && !values.empty()) {
      if (const std::optional<InetAddress> ip = InetAddress::parseLiteral(values[0]))
        config.servers.emplace_back(*ip, 53);
    } else if (words[0] == "search" || words[0] == "domain") {
      config.searchDomains.assign(values.begin(), values.end());
    } else if (words[0] == "options") {
      for (const std::string& option : values) {
        config.rotates |= option == "rotate";
        if (int32_t ndots = 0; option.starts_with("ndots:") && absl::SimpleAtoi(option.substr(6), &ndots))
          config.ndots = std::clamp(ndots, 0, 15);
      }
    }
  }
  if (config.servers.empty()) config.servers.emplace_back(InetAddress::getLoopbackAddress(), 53);
  return config;
}

}  // namespace netty::internal
