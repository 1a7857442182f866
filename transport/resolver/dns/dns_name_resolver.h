// DnsNameResolver asks name servers from an event loop, with no thread of its own. DnsNameResolverBuilder makes one.
//
//   resolver->resolveAll("example.com").addListener([](const Future<std::vector<InetAddress>>& found) { ... });
//
// Ownership: it is counted, and a look-up keeps it alive. It has channels only while questions are open, so it need not
// be closed. Threads: any thread may call anything. Listeners run on the loop, and may call the resolver again.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "netty_cpp/handler/codec/dns/dns_message.h"
#include "netty_cpp/transport/resolver/dns/dns_exceptions.h"
#include "netty_cpp/transport/resolver/dns/internal/dns_settings.h"

namespace netty {

namespace internal {

class HostLookup;
class NameServers;

}  // namespace internal

class DnsNameResolver final : public InetNameResolver {
 public:
  // For the builder.
  explicit DnsNameResolver(internal::DnsSettings settings);
  ~DnsNameResolver() override;

  // For a host name, these look at the hosts file, then the cache, and then the servers.
  using InetNameResolver::resolveAll;
  // The records of any type, such as SRV or TXT, after any aliases. It fails with UnknownHostException if there are
  // none. It uses neither the hosts file, the search domains nor the cache.
  Future<DnsMessage::Records> resolveAll(Ref<DnsQuestion> question);
  // One server's whole response, whatever its code. The first form asks the provider's first server. Both fail with
  // DnsNameResolverException.
  Future<Ref<DnsResponse>> query(Ref<DnsQuestion> question);
  Future<Ref<DnsResponse>> query(const InetSocketAddress& nameServer, Ref<DnsQuestion> question);
  // Fails the open questions, and all later ones. The cache is left alone, since others may share it.
  void close() override;

  // These look at the cause of a look-up's failure.
  static bool isTransportOrTimeoutError(const Throwable& failure) {
    return failure.cause().is<DnsNameResolverException>();
  }
  static bool isTimeoutError(const Throwable& failure) { return failure.cause().is<DnsNameResolverTimeoutException>(); }

  DnsCache& resolveCache() const { return *settings_->cache; }
  HostsFileEntriesResolver& hostsFileEntriesResolver() const { return *settings_->hosts; }
  ResolvedAddressTypes resolvedAddressTypes() const { return settings_->addressTypes; }
  int64_t queryTimeoutMillis() const { return settings_->queryTimeoutMillis; }
  int32_t maxQueriesPerResolve() const { return settings_->maxQueriesPerResolve; }
  int32_t maxPayloadSize() const { return settings_->maxPayloadSize; }
  bool isRecursionDesired() const { return settings_->recursionDesired; }
  bool isOptResourceEnabled() const { return settings_->usesEdns; }

 private:
  void doResolve(const std::string& inetHost, const Promise<Addresses>& promise) override;
  void doResolveAll(const std::string& inetHost, const Promise<Addresses>& promise) override;
  void lookUp(const std::string& inetHost, const Promise<Addresses>& promise, bool needsAll);
  template <class T, class Step>
  void onLoop(const Promise<T>& promise, Step step);

  const std::shared_ptr<const internal::DnsSettings> settings_;
  const Ref<internal::NameServers> servers_;
  std::unordered_map<std::string, Ref<internal::HostLookup>> lookups_;  // Those under way.
};

}  // namespace netty
