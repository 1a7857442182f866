#include "netty_cpp/handler/ipfilter/ip_subnet_filter_rule.h"

#include <algorithm>
#include <optional>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/format.h"

namespace netty {
namespace {

InetAddress parseAddress(std::string_view text) {
  std::string literal(text);
  absl::StripAsciiWhitespace(&literal);
  if (const std::optional<InetAddress> address = InetAddress::parseLiteral(literal)) return *address;
  throw IllegalArgumentException(fmt::format("\"{}\" is not an IP address", literal));
}

int32_t parsePrefix(std::string_view text) {
  const size_t slash = text.find('/');
  int32_t prefix = 0;
  if (slash != std::string_view::npos && absl::SimpleAtoi(std::string(text.substr(slash + 1)), &prefix)) return prefix;
  throw IllegalArgumentException(fmt::format("\"{}\" is not a subnet such as 10.0.0.0/8", text));
}

}  // namespace

IpSubnetFilterRule::IpSubnetFilterRule(std::string_view ipAddressWithCidr, IpFilterRuleType ruleType)
    : IpSubnetFilterRule(ipAddressWithCidr.substr(0, ipAddressWithCidr.find('/')), parsePrefix(ipAddressWithCidr),
                         ruleType) {}

IpSubnetFilterRule::IpSubnetFilterRule(std::string_view ipAddress, int32_t cidrPrefix, IpFilterRuleType ruleType)
    : IpSubnetFilterRule(parseAddress(ipAddress), cidrPrefix, ruleType) {}

IpSubnetFilterRule::IpSubnetFilterRule(const InetAddress& ipAddress, int32_t cidrPrefix, IpFilterRuleType ruleType)
    : network_(ipAddress), prefix_(cidrPrefix), ruleType_(ruleType) {
  const int32_t bits = network_.isIpv4() ? 32 : 128;
  if (prefix_ < 0 || prefix_ > bits) {
    throw IllegalArgumentException(fmt::format("the prefix of {} must be in 0 to {}, not {}", network_, bits, prefix_));
  }
}

bool IpSubnetFilterRule::matches(const InetSocketAddress& remoteAddress) const {
  const std::optional<InetAddress> address = remoteAddress.getAddress();
  if (!address || address->isIpv4() != network_.isIpv4()) return false;
  for (int32_t bit = 0; bit < prefix_; bit += 8) {
    const int difference = address->getAddress()[bit / 8] ^ network_.getAddress()[bit / 8];
    if (difference >> std::max(bit + 8 - prefix_, 0) != 0) return false;
  }
  return true;
}

}  // namespace netty
