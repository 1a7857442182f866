// DnsRecordDecoder and DnsRecordEncoder read and write single records, for the handlers of dns_codec.h. Derive from
// them to give a type of record a class of its own. They are counted, and several threads may call one at once.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "netty_cpp/handler/codec/dns/dns_message.h"

namespace netty {

// In each buffer that it reads, index 0 must be the start of the message. Bad input throws CorruptedFrameException.
class DnsRecordDecoder : public ReferenceCounted {
 public:
  static DnsRecordDecoder& defaultDecoder();

  // Reads a name, as from the content of a CNAME or SRV record.
  static std::string decodeName(ByteBuf& in);
  Ref<DnsQuestion> decodeQuestion(ByteBuf& in) const;
  // Gives null, and consumes nothing, if the input ends before the record or after its name.
  Ref<DnsRecord> decodeRecord(ByteBuf& in) const;
  // Reads a whole message. A response that ends early has the records that were whole, and says that it is truncated.
  void decodeMessage(ByteBuf in, DnsMessage& message) const;

 protected:
  // The record's data is the readable bytes of `data`, whose earlier bytes are those of the message.
  virtual Ref<DnsRecord> newRecord(const std::string& name, DnsRecordType type, int32_t dnsClass, int64_t timeToLive,
                                   ByteBuf data) const;
};

// It does not compress names. What the wire cannot carry throws EncoderException.
class DnsRecordEncoder : public ReferenceCounted {
 public:
  static DnsRecordEncoder& defaultEncoder();

  // Writes a name, as into the content of a CNAME or SRV record. Throws IllegalArgumentException for a bad one.
  static void encodeName(std::string_view name, ByteBuf& out);
  void encodeQuestion(const DnsQuestion& question, ByteBuf& out) const;
  virtual void encodeRecord(const DnsRecord& record, ByteBuf& out) const;
  void encodeMessage(const DnsMessage& message, ByteBuf& out) const;
};

using DefaultDnsRecordDecoder = DnsRecordDecoder;
using DefaultDnsRecordEncoder = DnsRecordEncoder;

}  // namespace netty
