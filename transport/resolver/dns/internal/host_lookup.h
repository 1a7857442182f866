// HostLookup finds the addresses of one host name, for all who ask meanwhile, and caches them. It tries the search
// domains in turn, and asks for A and AAAA of each full name together, so that both come from one host. Internal, and
// for the resolver's loop.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "netty_cpp/transport/resolver/dns/internal/record_lookup.h"

namespace netty::internal {

class HostLookup final : public ReferenceCounted {
 public:
  using Addresses = std::vector<InetAddress>;

  // `ended` is called before the last promises are completed. Throws IllegalArgumentException for an invalid name.
  HostLookup(NameServers& servers, std::string host, std::function<void()> ended);

  // Unless it `needsAll`, the promise is completed as soon as there are addresses of the preferred family.
  void addWaiter(const Promise<Addresses>& promise, bool needsAll);
  void start();

 private:
  template <class Step>
  void attempt(Step step);
  void askNextName();
  void answered(size_t index, DnsAnswer answer);
  void finish(const DnsCacheEntry& outcome, bool isCacheable);

  const Ref<NameServers> servers_;
  const std::string host_;
  std::function<void()> ended_;       // Null once it has been called.
  std::vector<DnsRecordType> types_;  // The preferred one comes first.
  std::vector<std::string> names_;
  std::vector<Promise<Addresses>> waitersForAll_;
  std::vector<Promise<Addresses>> waitersForAny_;
  std::array<Addresses, 2> found_;  // For each of the types.
  DnsAnswer worst_;                 // Among the questions that found nothing.
  int64_t ttl_ = INT32_MAX;
  size_t namesAsked_ = 0;
  size_t unanswered_ = 0;
  bool preferredIsKnown_ = false;
};

}  // namespace netty::internal
