// NameResolver turns a host name into addresses, and InetNameResolver is the base of those that give IP addresses.
// Both are counted. Any thread may call them, and no call blocks.
//
//   resolver->resolve("example.com").addListener([](const Future<InetAddress>& found) { ... });
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "netty_cpp/concurrent/event_executor.h"
#include "netty_cpp/transport/resolver/address_resolver.h"

namespace netty {

// Which families a resolver gives, and which comes first.
enum class ResolvedAddressTypes : uint8_t { kIpv4Only, kIpv6Only, kIpv4Preferred, kIpv6Preferred };

template <class T>
class NameResolver : public ReferenceCounted {
 public:
  // These fail with UnknownHostException if the name has no address. The first gives the best one.
  virtual Future<T> resolve(std::string_view inetHost) = 0;
  virtual Future<std::vector<T>> resolveAll(std::string_view inetHost) = 0;
  virtual void close() {}
};

// An IP literal is its own address, and an empty name is the loopback address. Listeners run on the executor.
class InetNameResolver : public NameResolver<InetAddress> {
 public:
  using Addresses = std::vector<InetAddress>;

  Future<InetAddress> resolve(std::string_view inetHost) final;
  Future<Addresses> resolveAll(std::string_view inetHost) final;
  // For Bootstrap::resolver(). The result keeps this resolver alive.
  Ref<AddressResolver> asAddressResolver();
  EventExecutor& executor() const { return *executor_; }

 protected:
  explicit InetNameResolver(EventExecutor& executor) : executor_(executor) {}

  // These run on the caller's thread, and what they throw fails the promise. Only the first address of doResolve() is
  // used, so it need not wait for the others.
  virtual void doResolveAll(const std::string& inetHost, const Promise<Addresses>& promise) = 0;
  virtual void doResolve(const std::string& inetHost, const Promise<Addresses>& promise) {
    doResolveAll(inetHost, promise);
  }

 private:
  Future<Addresses> start(std::string_view inetHost, bool needsAll);

  const Ref<EventExecutor> executor_;
};

// Asks the system's getaddrinfo(), through DefaultAddressResolver.
class DefaultNameResolver final : public InetNameResolver {
 public:
  explicit DefaultNameResolver(EventExecutor& executor) : InetNameResolver(executor) {}

 private:
  void doResolveAll(const std::string& inetHost, const Promise<Addresses>& promise) override;
};

namespace internal {

// Keeps the addresses of the wanted families, with the preferred ones first and otherwise in their order.
std::vector<InetAddress> arrangeAddresses(std::vector<InetAddress> addresses, ResolvedAddressTypes types);

// Completes the promise with what `convert` makes of the future's value, or with its failure.
template <class From, class To, class Convert>
void completeFrom(const Future<From>& future, const Promise<To>& promise, Convert convert) {
  future.addListener([promise, convert](const Future<From>& done) {
    if (!done.isSuccess()) return void(promise.tryFailure(done.cause()));
    try {
      promise.trySuccess(convert(done.get()));
    } catch (...) {
      promise.tryFailure(Throwable::current());
    }
  });
}

AddressResolver::Addresses withPortOf(const InetSocketAddress& unresolved, const std::vector<InetAddress>& addresses);

}  // namespace internal

}  // namespace netty
