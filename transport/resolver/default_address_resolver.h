// DefaultAddressResolver asks the system's getaddrinfo(), on threads of its own that end when there is nothing to do.
// IPv4 addresses come first, as in Java. Thread-safe.
#pragma once

#include <cstdint>
#include <deque>
#include <utility>

#include "netty_cpp/transport/resolver/address_resolver.h"
#include "netty_cpp/util/internal/mutex.h"

namespace netty {

class DefaultAddressResolver final : public AddressResolver {
 public:
  // The one that bootstraps use unless they are given another.
  static DefaultAddressResolver& instance();

  explicit DefaultAddressResolver(int32_t maxThreads = 8);

  void resolveAll(const InetSocketAddress& unresolved, const Promise<Addresses>& promise) override;

 private:
  void serve();

  const int32_t maxThreads_;
  internal::Mutex mutex_;
  std::deque<std::pair<InetSocketAddress, Promise<Addresses>>> queries_ ABSL_GUARDED_BY(mutex_);
  int32_t threads_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace netty
