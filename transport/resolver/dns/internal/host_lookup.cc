#include "netty_cpp/transport/resolver/dns/internal/host_lookup.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

namespace netty::internal {
namespace {

std::vector<DnsRecordType> recordTypesFor(ResolvedAddressTypes types) {
  switch (types) {
    case ResolvedAddressTypes::kIpv4Only:
      return {DnsRecordType::kA};
    case ResolvedAddressTypes::kIpv6Only:
      return {DnsRecordType::kAaaa};
    case ResolvedAddressTypes::kIpv6Preferred:
      return {DnsRecordType::kAaaa, DnsRecordType::kA};
    default:
      return {DnsRecordType::kA, DnsRecordType::kAaaa};
  }
}

// In the order of resolv.conf(5).
std::vector<std::string> fullNamesFor(const std::string& host, const DnsSettings& settings) {
  const auto checked = [](const std::string& name) { return DnsQuestion(name, DnsRecordType::kA).name(); };
  const std::string itself = checked(host);
  if (host.ends_with('.')) return {itself};
  std::vector<std::string> names;
  for (const std::string& domain : *settings.searchDomains) {
    try {
      names.push_back(checked(itself + domain));
    } catch (const IllegalArgumentException&) {
      // The name is too long with this domain, so no such host can exist.
    }
  }
  names.insert(std::ranges::count(host, '.') >= *settings.ndots ? names.begin() : names.end(), itself);
  return names;
}

std::vector<InetAddress> addressesIn(const DnsMessage::Records& records) {
  std::vector<InetAddress> addresses;
  std::unordered_set<InetAddress> seen;
  for (const Ref<DnsRecord>& record : records) {
    const std::string_view data = record.cast<DnsRawRecord>().content().readableView();
    const bool isIpv4 = record->type() == DnsRecordType::kA;
    if (data.size() != (isIpv4 ? 4U : 16U)) continue;
    const InetAddress address = InetAddress::getByAddress({reinterpret_cast<const uint8_t*>(data.data()), data.size()});
    // An AAAA record may hold an IPv4-mapped address, which is of the wrong family.
    if (address.isIpv4() == isIpv4 && seen.insert(address).second) addresses.push_back(address);
  }
  return addresses;
}

}  // namespace

HostLookup::HostLookup(NameServers& servers, std::string host, std::function<void()> ended)
    : servers_(servers),
      host_(std::move(host)),
      ended_(std::move(ended)),
      types_(recordTypesFor(servers.settings().addressTypes)),
      names_(fullNamesFor(host_, servers.settings())) {}

void HostLookup::addWaiter(const Promise<Addresses>& promise, bool needsAll) {
  if (!needsAll && !found_[0].empty()) {
    promise.trySuccess(found_[0]);
  } else {
    (needsAll ? waitersForAll_ : waitersForAny_).push_back(promise);
  }
}

// A look-up that never ended would hold up every later one of its name.
template <class Step>
void HostLookup::attempt(Step step) {
  try {
    if (ended_) step();
  } catch (...) {
    finish({{}, Throwable::current()}, /*isCacheable=*/false);
  }
}

void HostLookup::start() {
  attempt([this] { askNextName(); });
}

void HostLookup::askNextName() {
  const std::string& name = names_[namesAsked_++];
  unanswered_ = types_.size();
  for (size_t i = 0; i < types_.size(); ++i) {
    lookUpRecords(*servers_, make<DnsQuestion>(name, types_[i]), [self = Ref(*this), i](DnsAnswer answer) {
      self->attempt([&] { self->answered(i, std::move(answer)); });
    });
  }
}

void HostLookup::answered(size_t index, DnsAnswer answer) {
  if (index == 0) preferredIsKnown_ = answer.kind <= DnsAnswer::Kind::kAbsent;
  found_[index] = addressesIn(answer.records);
  if (answer.kind == DnsAnswer::Kind::kFound) {
    ttl_ = std::min(ttl_, answer.ttl);
  } else if (answer.kind > worst_.kind || (answer.kind == worst_.kind && !worst_.cause)) {
    worst_ = std::move(answer);
  }
  if (--unanswered_ > 0) {
    if (found_[0].empty()) return;
    for (const Promise<Addresses>& waiter : std::exchange(waitersForAny_, {})) waiter.trySuccess(found_[0]);
    return;
  }
  Addresses all = found_[0];
  all.insert(all.end(), found_[1].begin(), found_[1].end());
  // If the preferred question failed, the other family's addresses serve for now, but must not outlast the fault.
  if (!all.empty()) return finish({std::move(all), {}}, preferredIsKnown_);
  // Without a response, a later domain might give another host than the one that is meant.
  if (worst_.kind != DnsAnswer::Kind::kNoResponse && namesAsked_ < names_.size()) return askNextName();
  finish({{}, failureOf(host_, worst_)}, worst_.kind == DnsAnswer::Kind::kAbsent);
}

void HostLookup::finish(const DnsCacheEntry& outcome, bool isCacheable) {
  const DnsSettings& settings = servers_->settings();
  if (const auto ended = std::exchange(ended_, nullptr)) ended();
  Throwable cause = outcome.cause;
  try {
    if (isCacheable && cause) settings.cache->cache(host_, cause, *settings.loop);
    if (isCacheable && !cause) settings.cache->cache(host_, outcome.addresses, ttl_, *settings.loop);
  } catch (...) {
    cause = Throwable::current();
  }
  for (auto* waiters : {&waitersForAny_, &waitersForAll_}) {
    for (const Promise<Addresses>& waiter : std::exchange(*waiters, {}))
      cause ? waiter.tryFailure(cause) : waiter.trySuccess(outcome.addresses);
  }
}

}  // namespace netty::internal
