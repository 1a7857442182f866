#include "netty_cpp/transport/resolver/name_resolver.h"

#include <algorithm>
#include <iterator>

#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/resolver/default_address_resolver.h"

namespace netty {
namespace {

class InetSocketAddressResolver final : public AddressResolver {
 public:
  explicit InetSocketAddressResolver(InetNameResolver& names) : names_(names) {}

  void resolveAll(const InetSocketAddress& unresolved, const Promise<Addresses>& promise) override {
    internal::completeFrom(names_->resolveAll(unresolved.getHostString()), promise,
                           [unresolved](const auto& found) { return internal::withPortOf(unresolved, found); });
  }

 private:
  const Ref<InetNameResolver> names_;
};

}  // namespace

Future<InetAddress> InetNameResolver::resolve(std::string_view inetHost) {
  const Promise<InetAddress> promise = executor_->newPromise<InetAddress>();
  internal::completeFrom(start(inetHost, false), promise, [host = std::string(inetHost)](const Addresses& found) {
    if (found.empty()) throw UnknownHostException(host + " has no address");
    return found.front();
  });
  return promise;
}

Future<InetNameResolver::Addresses> InetNameResolver::resolveAll(std::string_view inetHost) {
  return start(inetHost, true);
}

Future<InetNameResolver::Addresses> InetNameResolver::start(std::string_view inetHost, bool needsAll) {
  const Promise<Addresses> promise = executor_->newPromise<Addresses>();
  try {
    // This trims the name, and refuses one that has a port, a scheme or a control character.
    const InetSocketAddress host =
        inetHost.empty() ? InetSocketAddress(InetAddress::getLoopbackAddress(), 0) : InetSocketAddress(inetHost, 0);
    if (const std::optional<InetAddress> literal = host.getAddress()) return promise.setSuccess(Addresses{*literal});
    needsAll ? doResolveAll(host.getHostString(), promise) : doResolve(host.getHostString(), promise);
  } catch (const IllegalArgumentException& invalid) {
    promise.tryFailure(UnknownHostException(invalid.what()));
  } catch (...) {
    promise.tryFailure(Throwable::current());
  }
  return promise;
}

Ref<AddressResolver> InetNameResolver::asAddressResolver() { return make<InetSocketAddressResolver>(*this); }

void DefaultNameResolver::doResolveAll(const std::string& inetHost, const Promise<Addresses>& promise) {
  const auto answer = executor().newPromise<AddressResolver::Addresses>();
  internal::completeFrom(Future<AddressResolver::Addresses>(answer), promise,
                         [](const AddressResolver::Addresses& found) {
                           Addresses addresses;
                           for (const InetSocketAddress& each : found) addresses.push_back(each.getAddress().value());
                           return addresses;
                         });
  DefaultAddressResolver::instance().resolveAll(InetSocketAddress::createUnresolved(inetHost, 0), answer);
}

std::vector<InetAddress> internal::arrangeAddresses(std::vector<InetAddress> addresses, ResolvedAddressTypes types) {
  using enum ResolvedAddressTypes;
  const bool ipv4First = types == kIpv4Only || types == kIpv4Preferred;
  const auto isOther = [&](const InetAddress& each) { return each.isIpv4() != ipv4First; };
  std::vector<InetAddress> others;
  if (types == kIpv4Preferred || types == kIpv6Preferred)
    std::ranges::copy_if(addresses, std::back_inserter(others), isOther);
  std::erase_if(addresses, isOther);
  addresses.insert(addresses.end(), others.begin(), others.end());
  return addresses;
}

AddressResolver::Addresses internal::withPortOf(const InetSocketAddress& unresolved,
                                                const std::vector<InetAddress>& addresses) {
  AddressResolver::Addresses result;
  result.reserve(addresses.size());
  for (const InetAddress& each : addresses) result.emplace_back(each, unresolved.getPort(), unresolved.getHostString());
  return result;
}

}  // namespace netty
