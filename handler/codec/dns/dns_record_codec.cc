#include "netty_cpp/handler/codec/dns/dns_record_codec.h"

#include <algorithm>
#include <utility>

#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/handler/codec/codec_exceptions.h"
#include "netty_cpp/handler/codec/dns/internal/dns_name.h"
#include "netty_cpp/util/format.h"

namespace netty {
namespace {

constexpr int32_t kDnsHeaderBytes = 12;
constexpr int32_t kResponseBit = 1 << 15, kAuthoritativeBit = 1 << 10, kTruncatedBit = 1 << 9;
constexpr int32_t kRecursionDesiredBit = 1 << 8, kRecursionAvailableBit = 1 << 7;
constexpr DnsSection kSections[] = {DnsSection::kQuestion, DnsSection::kAnswer, DnsSection::kAuthority,
                                    DnsSection::kAdditional};

// The fields of a type's data as far as its last name, for the types whose names may be compressed (RFC 3597, section
// 4). `n` is a name, `s` a string after its length, and `2` two bytes.
std::string_view layoutOf(DnsRecordType type) {
  switch (type.intValue()) {
    case 2:   // NS
    case 3:   // MD
    case 4:   // MF
    case 5:   // CNAME
    case 7:   // MB
    case 8:   // MG
    case 9:   // MR
    case 30:  // NXT
    case 39:  // DNAME
      return "n";
    case 6:   // SOA
    case 14:  // MINFO
    case 17:  // RP
      return "nn";
    case 15:  // MX
    case 18:  // AFSDB
    case 21:  // RT
    case 36:  // KX
      return "2n";
    case 24:  // SIG
      return "222222222n";
    case 26:  // PX
      return "2nn";
    case 33:  // SRV
      return "222n";
    case 35:  // NAPTR
      return "22sssn";
    default:
      return "";
  }
}

void requireDnsBytes(const ByteBuf& in, int32_t count, std::string_view what) {
  if (!in.isReadable(count)) throw CorruptedFrameException(fmt::format("{} is cut short", what));
}

// Pointers would mean something else in any other message, so the record must not keep them.
ByteBuf withoutPointers(ByteBuf data, std::string_view layout) {
  ByteBuf plain = Unpooled::buffer(data.readableBytes());
  for (const char field : layout) {
    if (field == 'n') {
      plain.writeBytes(internal::readDnsName(data));
      continue;
    }
    requireDnsBytes(data, 1, "a DNS record's data");
    const int32_t length = field == '2' ? 2 : 1 + data.getUnsignedByte(data.readerIndex());
    requireDnsBytes(data, length, "a DNS record's data");
    plain.writeBytes(data, length);
  }
  plain.writeBytes(data);
  return plain;
}

void writeClientSubnet(const DnsOptEcsRecord& record, ByteBuf& out) {
  const int32_t bits = record.sourcePrefixLength();
  const int32_t length = (bits + 7) / 8;
  out.writeShort(8).writeShort(4 + length).writeShort(record.address().isIpv4() ? 1 : 2);
  out.writeByte(bits).writeByte(record.scopePrefixLength());
  for (int32_t i = 0; i < length; ++i)
    out.writeByte(record.address().getAddress()[i] & (0xff00 >> std::min(8, bits - 8 * i)));
}

int32_t checkDnsField(int32_t value, int32_t most, std::string_view what) {
  if (value > most) throw EncoderException(fmt::format("{} is {}, and DNS has room for only {}", what, value, most));
  return value;
}

}  // namespace

DnsRecordDecoder& DnsRecordDecoder::defaultDecoder() {
  static DnsRecordDecoder* const decoder = make<DnsRecordDecoder>().detach();
  return *decoder;
}

std::string DnsRecordDecoder::decodeName(ByteBuf& in) {
  // Some servers leave out the one byte of an empty name.
  return in.isReadable() ? internal::dnsNameToText(internal::readDnsName(in)) : ".";
}

Ref<DnsQuestion> DnsRecordDecoder::decodeQuestion(ByteBuf& in) const {
  const std::string name = decodeName(in);
  requireDnsBytes(in, 4, "a DNS question");
  const DnsRecordType type = DnsRecordType::valueOf(in.readUnsignedShort());
  return make<DnsQuestion>(name, type, in.readUnsignedShort());
}

Ref<DnsRecord> DnsRecordDecoder::decodeRecord(ByteBuf& in) const {
  ByteBuf rest = in.duplicate();
  const std::string name = decodeName(rest);
  if (!rest.isReadable(10)) return nullptr;
  const DnsRecordType type = DnsRecordType::valueOf(rest.readUnsignedShort());
  const int32_t dnsClass = rest.readUnsignedShort();
  const int64_t timeToLive = rest.readUnsignedInt();
  const int32_t length = rest.readUnsignedShort();
  if (!rest.isReadable(length)) return nullptr;
  in.readerIndex(rest.readerIndex() + length);
  rest.writerIndex(in.readerIndex());
  return newRecord(name, type, dnsClass, timeToLive, std::move(rest));
}

Ref<DnsRecord> DnsRecordDecoder::newRecord(const std::string& name, DnsRecordType type, int32_t dnsClass,
                                           int64_t timeToLive, ByteBuf data) const {
  // The records of an UPDATE may have no data, whatever their type.
  if (type == DnsRecordType::kPtr && data.isReadable())
    return make<DnsPtrRecord>(name, dnsClass, timeToLive, decodeName(data));
  const std::string_view layout = data.isReadable() ? layoutOf(type) : "";
  return make<DnsRawRecord>(name, type, dnsClass, timeToLive, withoutPointers(std::move(data), layout));
}

void DnsRecordDecoder::decodeMessage(ByteBuf in, DnsMessage& message) const {
  in = in.slice();
  requireDnsBytes(in, kDnsHeaderBytes, "a DNS header");
  const int32_t flags = in.getUnsignedShort(2);
  auto* response = message.as<DnsResponse>();
  if (((flags & kResponseBit) != 0) != (response != nullptr)) {
    throw CorruptedFrameException(response != nullptr ? "the DNS message is not a response"
                                                      : "the DNS message is not a query");
  }
  message.setId(in.getUnsignedShort(0)).setOpCode(DnsOpCode::valueOf(flags >> 11 & 0xf));
  message.setRecursionDesired((flags & kRecursionDesiredBit) != 0).setZ(flags >> 4);
  if (response != nullptr) {
    response->setCode(DnsResponseCode::valueOf(flags & 0xf))
        .setAuthoritativeAnswer((flags & kAuthoritativeBit) != 0)
        .setTruncated((flags & kTruncatedBit) != 0)
        .setRecursionAvailable((flags & kRecursionAvailableBit) != 0);
  }
  in.skipBytes(kDnsHeaderBytes);
  for (const DnsSection section : kSections) {
    for (int32_t left = in.getUnsignedShort(4 + 2 * static_cast<int32_t>(section)); left > 0; --left) {
      Ref<DnsRecord> record = section == DnsSection::kQuestion ? Ref<DnsRecord>(decodeQuestion(in)) : decodeRecord(in);
      if (!record) {
        if (response == nullptr) throw CorruptedFrameException("a DNS query is cut short");
        response->setTruncated(true);
        return;
      }
      message.addRecord(section, std::move(record));
    }
  }
}

DnsRecordEncoder& DnsRecordEncoder::defaultEncoder() {
  static DnsRecordEncoder* const encoder = make<DnsRecordEncoder>().detach();
  return *encoder;
}

void DnsRecordEncoder::encodeName(std::string_view name, ByteBuf& out) {
  out.writeBytes(internal::dnsNameToWire(name));
}

void DnsRecordEncoder::encodeQuestion(const DnsQuestion& question, ByteBuf& out) const {
  encodeName(question.name(), out);
  out.writeShort(question.type().intValue()).writeShort(question.dnsClass());
}

void DnsRecordEncoder::encodeRecord(const DnsRecord& record, ByteBuf& out) const {
  if (const auto* question = record.as<DnsQuestion>()) return encodeQuestion(*question, out);
  encodeName(record.name(), out);
  out.writeShort(record.type().intValue()).writeShort(record.dnsClass());
  const int32_t start = out.writeInt(static_cast<int32_t>(record.timeToLive())).writeShort(0).writerIndex();
  if (const auto* raw = record.as<DnsRawRecord>()) {
    out.writeBytes(raw->content().readableSpan());
  } else if (const auto* pointer = record.as<DnsPtrRecord>()) {
    encodeName(pointer->hostname(), out);
  } else if (const auto* subnet = record.as<DnsOptEcsRecord>()) {
    writeClientSubnet(*subnet, out);
  } else if (!record.is<DnsOptPseudoRecord>()) {
    throw EncoderException(record.toString() + " needs a DnsRecordEncoder that knows its class");
  }
  out.setShort(start - 2, checkDnsField(out.writerIndex() - start, 65535, "the size of a record's data"));
}

void DnsRecordEncoder::encodeMessage(const DnsMessage& message, ByteBuf& out) const {
  const int32_t start = out.writerIndex();
  int32_t flags = checkDnsField(message.opCode().intValue(), 15, "the op code") << 11 | message.z() << 4;
  if (message.isRecursionDesired()) flags |= kRecursionDesiredBit;
  if (const auto* response = message.as<DnsResponse>()) {
    flags |= kResponseBit | checkDnsField(response->code().intValue(), 15, "the header's response code");
    if (response->isAuthoritativeAnswer()) flags |= kAuthoritativeBit;
    if (response->isTruncated()) flags |= kTruncatedBit;
    if (response->isRecursionAvailable()) flags |= kRecursionAvailableBit;
  }
  out.writeShort(message.id()).writeShort(flags);
  for (const DnsSection section : kSections) out.writeShort(message.count(section));
  for (const DnsSection section : kSections) {
    for (const Ref<DnsRecord>& record : message.records(section)) encodeRecord(*record, out);
  }
  checkDnsField(out.writerIndex() - start, 65535, "the size of the message");
}

}  // namespace netty
