#include "netty_cpp/handler/codec/dns/dns_record.h"

#include "netty_cpp/handler/codec/dns/internal/dns_name.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {
namespace {

std::string canonicalName(std::string_view name) { return internal::dnsNameToText(internal::dnsNameToWire(name)); }

}  // namespace

DnsRecord::DnsRecord(std::string_view name, DnsRecordType type, int32_t dnsClass, int64_t timeToLive)
    : name_(canonicalName(name)),
      type_(type),
      dnsClass_(internal::checkInRange(0, 65535, dnsClass, "dnsClass")),
      timeToLive_(timeToLive) {
  if (timeToLive < 0 || timeToLive > UINT32_MAX) {
    throw IllegalArgumentException(fmt::format("timeToLive must be 0 to {}, not {}", UINT32_MAX, timeToLive));
  }
}

std::string DnsRecord::toString() const {
  return fmt::format("{}({} {} {} {})", internal::simpleTypeName(typeid(*this)), name_, timeToLive_,
                     dnsClass_ == kClassIn ? "IN" : fmt::format("CLASS{}", dnsClass_), type_.toString());
}

Ref<ByteBufHolder> DnsRawRecord::replace(ByteBuf content) const {
  return make<DnsRawRecord>(name(), type(), dnsClass(), timeToLive(), std::move(content));
}

DnsPtrRecord::DnsPtrRecord(std::string_view name, int32_t dnsClass, int64_t timeToLive, std::string_view hostname)
    : DnsRecord(name, DnsRecordType::kPtr, dnsClass, timeToLive), hostname_(canonicalName(hostname)) {}

DnsOptPseudoRecord::DnsOptPseudoRecord(int32_t maxPayloadSize, int32_t extendedRcode, int32_t version)
    : DnsRecord(".", DnsRecordType::kOpt, maxPayloadSize,
                int64_t{internal::checkInRange(0, 255, extendedRcode, "extendedRcode")} << 24 |
                    internal::checkInRange(0, 255, version, "version") << 16) {}

DnsOptEcsRecord::DnsOptEcsRecord(int32_t maxPayloadSize, int32_t sourcePrefixLength, const InetAddress& address)
    : DnsOptPseudoRecord(maxPayloadSize),
      sourcePrefixLength_(
          internal::checkInRange(0, address.isIpv4() ? 32 : 128, sourcePrefixLength, "sourcePrefixLength")),
      address_(address) {}

}  // namespace netty
