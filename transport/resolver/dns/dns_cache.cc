#include "netty_cpp/transport/resolver/dns/dns_cache.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {

DefaultDnsCache::DefaultDnsCache(InSeconds<int32_t> minTtl, InSeconds<int32_t> maxTtl, InSeconds<int32_t> negativeTtl,
                                 int32_t maxEntries)
    : minTtl_(internal::checkAtLeast<int32_t>(0, minTtl, "minTtl")),
      maxTtl_(internal::checkAtLeast<int32_t>(minTtl, maxTtl, "maxTtl")),
      negativeTtl_(internal::checkAtLeast<int32_t>(0, negativeTtl, "negativeTtl")),
      maxEntries_(internal::checkAtLeast(1, maxEntries, "maxEntries")) {}

std::optional<DnsCacheEntry> DefaultDnsCache::get(std::string_view hostname, EventLoop& loop) {
  const internal::MutexLock lock(mutex_);
  const auto found = byName_.find(hostname);
  if (found == byName_.end()) return std::nullopt;
  if (found->second->expiry <= loop.now()) {
    erase(hostname);
    return std::nullopt;
  }
  byRecency_.splice(byRecency_.begin(), byRecency_, found->second);
  return found->second->entry;
}

void DefaultDnsCache::cache(std::string_view hostname, const std::vector<InetAddress>& addresses, int64_t originalTtl,
                            EventLoop& loop) {
  put(hostname, {addresses, {}}, std::clamp<int64_t>(originalTtl, minTtl_, maxTtl_), loop);
}

void DefaultDnsCache::cache(std::string_view hostname, const Throwable& cause, EventLoop& loop) {
  put(hostname, {{}, cause}, negativeTtl_, loop);
}

void DefaultDnsCache::clear() {
  const internal::MutexLock lock(mutex_);
  byName_.clear();
  byRecency_.clear();
}

bool DefaultDnsCache::clear(std::string_view hostname) {
  const internal::MutexLock lock(mutex_);
  return erase(absl::AsciiStrToLower({hostname.data(), hostname.size()}));
}

void DefaultDnsCache::put(std::string_view hostname, DnsCacheEntry entry, int64_t ttl, EventLoop& loop) {
  const internal::MutexLock lock(mutex_);
  erase(hostname);
  if (ttl == 0) return;
  if (std::ssize(byRecency_) == maxEntries_) erase(byRecency_.back().hostname);
  byRecency_.push_front({std::string(hostname), std::move(entry), loop.now() + std::chrono::seconds(ttl)});
  byName_.emplace(byRecency_.front().hostname, byRecency_.begin());
}

bool DefaultDnsCache::erase(std::string_view hostname) {
  const auto found = byName_.find(hostname);
  if (found == byName_.end()) return false;
  const auto slot = found->second;
  byName_.erase(found);
  byRecency_.erase(slot);
  return true;
}

DnsCache& NoopDnsCache::instance() {
  static DnsCache* const cache = make<DefaultDnsCache>(0, 0, 0).detach();
  return *cache;
}

}  // namespace netty
