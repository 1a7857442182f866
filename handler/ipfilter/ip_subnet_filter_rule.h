// IpSubnetFilterRule matches the addresses of one IPv4 or IPv6 subnet, and none of the other family. An IPv4 peer of an
// IPv6 socket counts as IPv4.
//
//   make<IpSubnetFilterRule>("10.0.0.0/8", IpFilterRuleType::kReject)
#pragma once

#include <cstdint>
#include <string_view>

#include "netty_cpp/handler/ipfilter/ip_filter_rule.h"
#include "netty_cpp/util/inet_address.h"

namespace netty {

class IpSubnetFilterRule final : public IpFilterRule {
 public:
  // Text must be a literal, not a host name; white space around it is ignored. These throw IllegalArgumentException.
  IpSubnetFilterRule(std::string_view ipAddressWithCidr, IpFilterRuleType ruleType);
  IpSubnetFilterRule(std::string_view ipAddress, int32_t cidrPrefix, IpFilterRuleType ruleType);
  IpSubnetFilterRule(const InetAddress& ipAddress, int32_t cidrPrefix, IpFilterRuleType ruleType);

  bool matches(const InetSocketAddress& remoteAddress) const override;
  IpFilterRuleType ruleType() const override { return ruleType_; }

 private:
  const InetAddress network_;
  const int32_t prefix_;
  const IpFilterRuleType ruleType_;
};

}  // namespace netty
