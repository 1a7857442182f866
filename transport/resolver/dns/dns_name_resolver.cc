#include "netty_cpp/transport/resolver/dns/dns_name_resolver.h"

#include <utility>

#include "absl/strings/ascii.h"
#include "netty_cpp/transport/resolver/dns/internal/host_lookup.h"
#include "netty_cpp/util/net_util.h"

namespace netty {
namespace {

// RFC 6761 keeps these names from the servers.
bool isLocalhost(std::string_view name) {
  if (name.ends_with('.')) name.remove_suffix(1);
  return name == "localhost" || name.ends_with(".localhost");
}

}  // namespace

DnsNameResolver::DnsNameResolver(internal::DnsSettings settings)
    : InetNameResolver(*settings.loop),
      settings_(std::make_shared<internal::DnsSettings>(std::move(settings))),
      servers_(make<internal::NameServers>(settings_)) {}

DnsNameResolver::~DnsNameResolver() = default;

// Runs the step on the loop, with this resolver kept alive. What the step or the loop throws fails the promise.
template <class T, class Step>
void DnsNameResolver::onLoop(const Promise<T>& promise, Step step) {
  auto guarded = [self = Ref(*this), promise, step = std::move(step)] {
    try {
      step();
    } catch (...) {
      promise.tryFailure(Throwable::current());
    }
  };
  try {
    executor().inEventLoop() ? guarded() : executor().execute(std::move(guarded));
  } catch (const RejectedExecutionException& rejected) {
    promise.tryFailure(rejected);
  }
}

void DnsNameResolver::doResolve(const std::string& inetHost, const Promise<Addresses>& promise) {
  onLoop(promise, [=, this] { lookUp(inetHost, promise, false); });
}

void DnsNameResolver::doResolveAll(const std::string& inetHost, const Promise<Addresses>& promise) {
  onLoop(promise, [=, this] { lookUp(inetHost, promise, !settings_->completesOncePreferredResolved); });
}

void DnsNameResolver::lookUp(const std::string& inetHost, const Promise<Addresses>& promise, bool needsAll) {
  const std::string host = absl::AsciiStrToLower(inetHost);
  const ResolvedAddressTypes types = settings_->addressTypes;
  Addresses known = settings_->hosts->addresses(host, types);
  if (known.empty() && isLocalhost(host))
    known = internal::arrangeAddresses({NetUtil::kLocalhost4, NetUtil::kLocalhost6}, types);
  if (known.empty()) {
    if (std::optional<DnsCacheEntry> entry = settings_->cache->get(host, *settings_->loop)) {
      if (entry->cause) return void(promise.tryFailure(entry->cause));
      known = internal::arrangeAddresses(std::move(entry->addresses), types);
    }
  }
  if (!known.empty()) return void(promise.trySuccess(std::move(known)));

  if (const auto found = lookups_.find(host); found != lookups_.end())
    return found->second->addWaiter(promise, needsAll);
  Ref<internal::HostLookup> lookup;
  try {
    lookup = make<internal::HostLookup>(*servers_, host, [self = Ref(*this), host] { self->lookups_.erase(host); });
  } catch (const IllegalArgumentException&) {
    return void(promise.tryFailure(internal::failureOf(host, {.cause = Throwable::current()})));
  }
  lookups_.emplace(host, lookup);
  lookup->addWaiter(promise, needsAll);
  lookup->start();
}

Future<DnsMessage::Records> DnsNameResolver::resolveAll(Ref<DnsQuestion> question) {
  if (!question) throw NullPointerException("the question is null");
  const auto promise = executor().newPromise<DnsMessage::Records>();
  onLoop(promise, [=, this] {
    internal::lookUpRecords(*servers_, question, [promise, question](internal::DnsAnswer answer) {
      answer.records.empty() ? promise.tryFailure(internal::failureOf(question->name(), answer))
                             : promise.trySuccess(std::move(answer.records));
    });
  });
  return promise;
}

Future<Ref<DnsResponse>> DnsNameResolver::query(Ref<DnsQuestion> question) {
  if (!question) throw NullPointerException("the question is null");
  return query(settings_->servers->nameServerAddressStream(question->name()).next(), question);
}

Future<Ref<DnsResponse>> DnsNameResolver::query(const InetSocketAddress& nameServer, Ref<DnsQuestion> question) {
  if (!question) throw NullPointerException("the question is null");
  const auto promise = executor().newPromise<Ref<DnsResponse>>();
  onLoop(promise,
         [=, this] { internal::completeFrom(servers_->query(nameServer, question), promise, std::identity()); });
  return promise;
}

void DnsNameResolver::close() {
  if (executor().inEventLoop()) return servers_->close();
  try {
    executor().execute([servers = servers_] { servers->close(); });
  } catch (const RejectedExecutionException&) {
    // The loop has ended, and has closed the channels itself.
  }
}

}  // namespace netty
