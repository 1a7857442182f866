// The records of a DNS message. They are counted and immutable, apart from a raw record's content.
//
//   make<DefaultDnsQuestion>("example.com", DnsRecordType::kA)
//
// A name is ASCII, with a zone file's escapes for other bytes, and gets a final dot. The constructors throw
// IllegalArgumentException for one that the wire cannot carry.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "netty_cpp/buffer/byte_buf_holder.h"
#include "netty_cpp/handler/codec/dns/dns_codes.h"
#include "netty_cpp/util/inet_address.h"

namespace netty {

class DnsRecord : public virtual ReferenceCounted {
 public:
  static constexpr int32_t kClassIn = 1, kClassCsnet = 2, kClassChaos = 3, kClassHesiod = 4, kClassNone = 254,
                           kClassAny = 255;

  const std::string& name() const { return name_; }
  DnsRecordType type() const { return type_; }
  int32_t dnsClass() const { return dnsClass_; }
  // In seconds.
  int64_t timeToLive() const { return timeToLive_; }

  std::string toString() const override;

 protected:
  DnsRecord(std::string_view name, DnsRecordType type, int32_t dnsClass, int64_t timeToLive);

 private:
  const std::string name_;
  const DnsRecordType type_;
  const int32_t dnsClass_;
  const int64_t timeToLive_;
};

class DnsQuestion : public DnsRecord {
 public:
  DnsQuestion(std::string_view name, DnsRecordType type, int32_t dnsClass = kClassIn)
      : DnsRecord(name, type, dnsClass, 0) {}
};

// A record whose data is left as bytes. In one that was decoded, the names in the data have no pointers.
class DnsRawRecord : public DnsRecord, public DefaultByteBufHolder {
 public:
  DnsRawRecord(std::string_view name, DnsRecordType type, int64_t timeToLive, ByteBuf content)
      : DnsRawRecord(name, type, kClassIn, timeToLive, std::move(content)) {}
  DnsRawRecord(std::string_view name, DnsRecordType type, int32_t dnsClass, int64_t timeToLive, ByteBuf content)
      : DnsRecord(name, type, dnsClass, timeToLive), DefaultByteBufHolder(std::move(content)) {}

  Ref<ByteBufHolder> replace(ByteBuf content) const override;
  std::string toString() const override { return DnsRecord::toString(); }
};

class DnsPtrRecord : public DnsRecord {
 public:
  DnsPtrRecord(std::string_view name, int32_t dnsClass, int64_t timeToLive, std::string_view hostname);

  const std::string& hostname() const { return hostname_; }

 private:
  const std::string hostname_;
};

// EDNS, for writing. An OPT record that was decoded is a DnsRawRecord, whose class is the payload size.
class DnsOptPseudoRecord : public DnsRecord {
 public:
  explicit DnsOptPseudoRecord(int32_t maxPayloadSize, int32_t extendedRcode = 0, int32_t version = 0);

  int32_t extendedRcode() const { return static_cast<int32_t>(timeToLive() >> 24); }
  int32_t version() const { return static_cast<int32_t>(timeToLive() >> 16 & 0xff); }
  int32_t flags() const { return static_cast<int32_t>(timeToLive() & 0xffff); }
};

// EDNS with the client's subnet (RFC 7871).
class DnsOptEcsRecord : public DnsOptPseudoRecord {
 public:
  DnsOptEcsRecord(int32_t maxPayloadSize, int32_t sourcePrefixLength, const InetAddress& address);

  int32_t sourcePrefixLength() const { return sourcePrefixLength_; }
  int32_t scopePrefixLength() const { return 0; }
  const InetAddress& address() const { return address_; }

 private:
  const int32_t sourcePrefixLength_;
  const InetAddress address_;
};

using DefaultDnsQuestion = DnsQuestion;
using DefaultDnsRawRecord = DnsRawRecord;
using DefaultDnsPtrRecord = DnsPtrRecord;
using DefaultDnsOptEcsRecord = DnsOptEcsRecord;

}  // namespace netty
