#include "netty_cpp/transport/resolver/default_address_resolver.h"

#include <netdb.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "netty_cpp/concurrent/default_thread_factory.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal/argument_checks.h"
#include "netty_cpp/util/internal/native_address.h"

namespace netty {
namespace {

bool isIpv4(const InetSocketAddress& address) { return address.getAddress().value().isIpv4(); }

AddressResolver::Addresses lookUp(const InetSocketAddress& unresolved) {
  const std::string host = unresolved.getHostString();
  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;  // Otherwise each address comes once for each type.
  addrinfo* first = nullptr;
  if (const int error = ::getaddrinfo(host.c_str(), nullptr, &hints, &first); error != 0) {
    throw UnknownHostException(fmt::format("getaddrinfo({}): {}", host, ::gai_strerror(error)));
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(first, ::freeaddrinfo);

  AddressResolver::Addresses addresses;
  for (const addrinfo* info = first; info != nullptr; info = info->ai_next) {
    internal::NativeAddress native;
    std::memcpy(native.get(), info->ai_addr, info->ai_addrlen);
    const InetSocketAddress address(native.toSocketAddress().as<InetSocketAddress>().value().getAddress().value(),
                                    unresolved.getPort(), host);
    if (std::ranges::find(addresses, address) != addresses.end()) continue;
    // IPv4 first, and otherwise in the order given.
    addresses.insert(isIpv4(address) ? std::ranges::find_if_not(addresses, isIpv4) : addresses.end(), address);
  }
  return addresses;
}

}  // namespace

DefaultAddressResolver& DefaultAddressResolver::instance() {
  static DefaultAddressResolver* const resolver = make<DefaultAddressResolver>().detach();
  return *resolver;
}

DefaultAddressResolver::DefaultAddressResolver(int32_t maxThreads) : maxThreads_(maxThreads) {
  internal::checkAtLeast(1, maxThreads, "maxThreads");
}

void DefaultAddressResolver::resolveAll(const InetSocketAddress& unresolved, const Promise<Addresses>& promise) {
  static ThreadFactory* const threadFactory = make<DefaultThreadFactory>("resolver").detach();
  const internal::MutexLock lock(mutex_);
  if (threads_ < maxThreads_) {
    threadFactory->newThread([self = Ref(*this)] { self->serve(); }).detach();
    ++threads_;
  }
  queries_.emplace_back(unresolved, promise);
}

void DefaultAddressResolver::serve() {
  for (;;) {
    internal::MutexLock lock(mutex_);
    if (queries_.empty()) {
      --threads_;
      return;
    }
    const auto [unresolved, promise] = std::move(queries_.front());
    queries_.pop_front();
    lock.unlock();
    try {
      if (!promise.isDone()) promise.trySuccess(lookUp(unresolved));
    } catch (...) {
      promise.tryFailure(Throwable::current());
    }
  }
}

}  // namespace netty
