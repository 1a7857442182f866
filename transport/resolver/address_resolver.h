// AddressResolver turns a host name into addresses for a bootstrap. Counted; many loops call one at once.
#pragma once

#include <vector>

#include "netty_cpp/concurrent/promise.h"
#include "netty_cpp/util/ref.h"
#include "netty_cpp/util/socket_address.h"

namespace netty {

class AddressResolver : public ReferenceCounted {
 public:
  using Addresses = std::vector<InetSocketAddress>;

  // Called on a loop, so it must not block. It completes the promise on any thread: with the addresses, best first, or
  // with UnknownHostException. The promise is cancelled if the answer is no longer wanted.
  virtual void resolveAll(const InetSocketAddress& unresolved, const Promise<Addresses>& promise) = 0;
};

}  // namespace netty
