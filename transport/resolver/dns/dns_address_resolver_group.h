// DnsAddressResolverGroup gives a bootstrap a DnsNameResolver on each of its loops. They share one cache.
//
//   b.resolver(make<DnsAddressResolverGroup>(DnsNameResolverBuilder()));
//
// It is counted and thread-safe. Make one and share it, since the constructor reads the system's settings.
#pragma once

#include <cstddef>
#include <string>
#include <unordered_map>
#include <vector>

#include "netty_cpp/transport/resolver/dns/dns_name_resolver_builder.h"
#include "netty_cpp/util/internal/mutex.h"

namespace netty {

class DnsAddressResolverGroup : public AddressResolver {
 public:
  // If the builder has a loop, every name is resolved there.
  explicit DnsAddressResolverGroup(const DnsNameResolverBuilder& builder) : settings_(builder.completed()) {}

  // The resolver that serves this loop.
  Ref<DnsNameResolver> getResolver(EventLoop& loop);
  // Unless the builder had a loop, it throws IllegalStateException on a thread that is no loop's.
  void resolveAll(const InetSocketAddress& unresolved, const Promise<Addresses>& promise) final;
  // Closes the present resolvers. A later look-up makes a new one.
  void close();

 protected:
  // Changes the order in which a connect tries the addresses. Several loops may call it at once.
  virtual void reorder(const std::string& host, std::vector<InetAddress>& addresses) {}

 private:
  const internal::DnsSettings settings_;
  internal::Mutex mutex_;
  std::unordered_map<EventLoop*, Ref<DnsNameResolver>> resolvers_ ABSL_GUARDED_BY(mutex_);  // Each holds its loop.
};

// Each connect to a name starts with the next of its addresses, among those of the preferred family.
class RoundRobinDnsAddressResolverGroup final : public DnsAddressResolverGroup {
 public:
  using DnsAddressResolverGroup::DnsAddressResolverGroup;

 private:
  void reorder(const std::string& host, std::vector<InetAddress>& addresses) override;

  internal::Mutex turnsMutex_;
  std::unordered_map<std::string, size_t> turns_ ABSL_GUARDED_BY(turnsMutex_);
};

}  // namespace netty
