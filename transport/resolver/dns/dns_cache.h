// DnsCache keeps what a DnsNameResolver has learned of host names. It is counted, and several resolvers on several
// loops may share one, if they have the same servers, search domains and address types.
#pragma once

#include <chrono>
#include <cstdint>
#include <list>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "netty_cpp/transport/event_loop.h"
#include "netty_cpp/util/durations.h"
#include "netty_cpp/util/inet_address.h"
#include "netty_cpp/util/internal/mutex.h"

namespace netty {

// A name's addresses or, if `cause` is set, why it has none.
struct DnsCacheEntry {
  std::vector<InetAddress> addresses;
  Throwable cause;
};

// The resolver gives names in lower case. The loop is the caller's, and its clock tells the time.
class DnsCache : public ReferenceCounted {
 public:
  virtual std::optional<DnsCacheEntry> get(std::string_view hostname, EventLoop& loop) = 0;
  // `originalTtl` is in seconds, and is the least of the records that led to the addresses.
  virtual void cache(std::string_view hostname, const std::vector<InetAddress>& addresses, int64_t originalTtl,
                     EventLoop& loop) = 0;
  // It is called only when a server has said that the name has no address, and never for a timeout or a server's fault.
  virtual void cache(std::string_view hostname, const Throwable& cause, EventLoop& loop) = 0;
  virtual void clear() = 0;
  // Returns whether there was an entry.
  virtual bool clear(std::string_view hostname) = 0;
};

// When it is full, it drops the name that was used longest ago.
class DefaultDnsCache final : public DnsCache {
 public:
  static constexpr int32_t kDefaultMaxEntries = 10'000;

  // A TTL is clamped to the first two, and what has a TTL of 0 is not kept.
  explicit DefaultDnsCache(InSeconds<int32_t> minTtl = 0, InSeconds<int32_t> maxTtl = INT32_MAX,
                           InSeconds<int32_t> negativeTtl = 0, int32_t maxEntries = kDefaultMaxEntries);

  int32_t minTtl() const { return minTtl_; }
  int32_t maxTtl() const { return maxTtl_; }
  int32_t negativeTtl() const { return negativeTtl_; }

  std::optional<DnsCacheEntry> get(std::string_view hostname, EventLoop& loop) override;
  void cache(std::string_view hostname, const std::vector<InetAddress>& addresses, int64_t originalTtl,
             EventLoop& loop) override;
  void cache(std::string_view hostname, const Throwable& cause, EventLoop& loop) override;
  void clear() override;
  bool clear(std::string_view hostname) override;

 private:
  struct Slot {
    std::string hostname;
    DnsCacheEntry entry;
    std::chrono::steady_clock::time_point expiry;
  };

  void put(std::string_view hostname, DnsCacheEntry entry, int64_t ttl, EventLoop& loop);
  bool erase(std::string_view hostname) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const int32_t minTtl_;
  const int32_t maxTtl_;
  const int32_t negativeTtl_;
  const int32_t maxEntries_;
  internal::Mutex mutex_;
  std::list<Slot> byRecency_ ABSL_GUARDED_BY(mutex_);
  std::unordered_map<std::string_view, std::list<Slot>::iterator> byName_
      ABSL_GUARDED_BY(mutex_);  // The slots own the keys.
};

class NoopDnsCache {
 public:
  NoopDnsCache() = delete;

  // A cache that keeps nothing.
  static DnsCache& instance();
};

}  // namespace netty
