// RuleBasedIpFilter accepts or closes a new channel by the first rule that matches its peer. Sharable.
//
//   make<RuleBasedIpFilter>(/*acceptIfNotFound=*/false, make<IpSubnetFilterRule>("10.0.0.0/8",
//   IpFilterRuleType::kAccept))
#pragma once

#include <concepts>
#include <utility>
#include <vector>

#include "netty_cpp/handler/ipfilter/abstract_remote_address_filter.h"
#include "netty_cpp/handler/ipfilter/ip_filter_rule.h"

namespace netty {

class RuleBasedIpFilter : public AbstractRemoteAddressFilter<InetSocketAddress> {
 public:
  // Null rules are skipped.
  RuleBasedIpFilter(bool acceptIfNotFound, std::vector<Ref<IpFilterRule>> rules)
      : rules_(std::move(rules)), acceptIfNotFound_(acceptIfNotFound) {}
  template <std::derived_from<IpFilterRule>... Rules>
  explicit RuleBasedIpFilter(std::same_as<bool> auto acceptIfNotFound, Ref<Rules>... rules)
      : RuleBasedIpFilter(acceptIfNotFound, std::vector<Ref<IpFilterRule>>{std::move(rules)...}) {}
  // Accepts a peer that no rule matches.
  template <std::derived_from<IpFilterRule>... Rules>
  explicit RuleBasedIpFilter(Ref<Rules>... rules) : RuleBasedIpFilter(true, std::move(rules)...) {}

  bool isSharable() const override { return true; }

 protected:
  bool accept(ChannelHandlerContext& ctx, const InetSocketAddress& remoteAddress) override {
    for (const Ref<IpFilterRule>& rule : rules_) {
      if (rule && rule->matches(remoteAddress)) return rule->ruleType() == IpFilterRuleType::kAccept;
    }
    return acceptIfNotFound_;
  }

 private:
  const std::vector<Ref<IpFilterRule>> rules_;
  const bool acceptIfNotFound_;
};

}  // namespace netty
