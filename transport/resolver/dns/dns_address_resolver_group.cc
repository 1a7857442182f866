#include "netty_cpp/transport/resolver/dns/dns_address_resolver_group.h"

#include <algorithm>
#include <utility>

namespace netty {

Ref<DnsNameResolver> DnsAddressResolverGroup::getResolver(EventLoop& loop) {
  EventLoop& home = settings_.loop ? *settings_.loop : loop;
  const internal::MutexLock lock(mutex_);
  if (const auto found = resolvers_.find(&home); found != resolvers_.end()) return found->second;
  std::erase_if(resolvers_, [](const auto& entry) { return entry.first->isTerminated(); });
  internal::DnsSettings settings = settings_;
  settings.loop = Ref(home);
  return resolvers_.emplace(&home, DnsNameResolverBuilder::build(std::move(settings))).first->second;
}

void DnsAddressResolverGroup::resolveAll(const InetSocketAddress& unresolved, const Promise<Addresses>& promise) {
  EventLoop* loop = settings_.loop.get();
  if (loop == nullptr && internal::currentExecutor != nullptr) loop = internal::currentExecutor->as<EventLoop>();
  if (loop == nullptr) throw IllegalStateException("call the group on a loop, or use getResolver(loop)");
  internal::completeFrom(getResolver(*loop)->resolveAll(unresolved.getHostString()), promise,
                         [self = Ref(*this), unresolved](std::vector<InetAddress> addresses) {
                           self->reorder(unresolved.getHostString(), addresses);
                           return internal::withPortOf(unresolved, addresses);
                         });
}

void DnsAddressResolverGroup::close() {
  internal::MutexLock lock(mutex_);
  const auto resolvers = std::exchange(resolvers_, {});
  lock.unlock();
  for (const auto& [loop, resolver] : resolvers) resolver->close();
}

void RoundRobinDnsAddressResolverGroup::reorder(const std::string& host, std::vector<InetAddress>& addresses) {
  const auto end =
      std::ranges::find_if(addresses, [&](const InetAddress& each) { return each.isIpv4() != addresses[0].isIpv4(); });
  const auto count = static_cast<size_t>(end - addresses.begin());
  if (count < 2) return;
  // A server may rotate its answers too, and the two rotations could cancel out.
  std::sort(addresses.begin(), end, [](const InetAddress& a, const InetAddress& b) {
    return std::ranges::lexicographical_compare(a.getAddress(), b.getAddress());
  });
  const internal::MutexLock lock(turnsMutex_);
  if (std::ssize(turns_) == DefaultDnsCache::kDefaultMaxEntries && !turns_.contains(host)) turns_.clear();
  std::rotate(addresses.begin(), addresses.begin() + static_cast<ptrdiff_t>(turns_[host]++ % count), end);
}

}  // namespace netty
