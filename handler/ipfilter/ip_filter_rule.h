// IpFilterRule, one rule of a RuleBasedIpFilter. Several loops may ask it at once.
#pragma once

#include <cstdint>

#include "netty_cpp/util/ref.h"
#include "netty_cpp/util/socket_address.h"

namespace netty {

enum class IpFilterRuleType : uint8_t { kAccept, kReject };

class IpFilterRule : public virtual ReferenceCounted {
 public:
  virtual bool matches(const InetSocketAddress& remoteAddress) const = 0;
  virtual IpFilterRuleType ruleType() const = 0;
};

}  // namespace netty
