#include "netty_cpp/handler/codec/haproxy/haproxy_message_decoder.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "absl/strings/str_split.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/net_util.h"

namespace netty {
namespace {

using namespace internal::haproxy;
using Protocol = HAProxyProxiedProtocol;
using Tlvs = std::vector<Ref<HAProxyTLV>>;

constexpr size_t kMaxLineBytes = 108;
constexpr int32_t kFixedBytes = 16;
constexpr int32_t kMaxTlvDepth = 128;

bool mayOpenWith(std::string_view bytes, std::string_view signature) {
  return signature.starts_with(bytes.substr(0, signature.size()));
}

Ref<HAProxyMessage> withoutAddresses(HAProxyProtocolVersion version, HAProxyCommand command) {
  return make<HAProxyMessage>(version, command, Protocol::kUnknown, "", "", 0, 0);
}

int32_t parsePort(const std::string& word) {
  uint16_t port = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), port);
  if (error != std::errc() || end != word.data() + word.size()) {
    throw HAProxyProtocolException("a port in the PROXY line is not a number from 0 to 65535");
  }
  return port;
}

// Gives null until the line is whole.
Ref<HAProxyMessage> readTextHeader(ByteBuf& in) {
  const std::string_view window = in.readableView().substr(0, kMaxLineBytes + 2);
  const size_t end = window.find("\r\n");
  if (window.find('\n') < end) throw HAProxyProtocolException("the PROXY line ends with LF, and not with CRLF");
  if (end == std::string_view::npos) {
    if (window.size() < kMaxLineBytes + 2) return nullptr;
    throw HAProxyProtocolException(fmt::format("the PROXY line is longer than {} bytes", kMaxLineBytes));
  }
  const std::vector<std::string> words = absl::StrSplit(std::string(window.substr(0, end)), ' ');
  in.skipBytes(static_cast<int32_t>(end) + 2);
  if (words.size() >= 2 && words[0] == kTextSignature) {
    if (words[1] == "UNKNOWN") return withoutAddresses(HAProxyProtocolVersion::kV1, HAProxyCommand::kProxy);
    if (words.size() == 6 && (words[1] == "TCP4" || words[1] == "TCP6")) {
      return make<HAProxyMessage>(HAProxyProtocolVersion::kV1, HAProxyCommand::kProxy,
                                  words[1] == "TCP4" ? Protocol::kTcp4 : Protocol::kTcp6, words[2], words[3],
                                  parsePort(words[4]), parsePort(words[5]));
    }
  }
  throw HAProxyProtocolException("the PROXY line needs TCP4 or TCP6, two addresses and two ports, with single spaces");
}

ByteBuf takeField(ByteBuf& in, int32_t length, std::string_view what) {
  if (!in.isReadable(length)) throw HAProxyProtocolException(fmt::format("the PROXY header ends inside {}", what));
  return in.readSlice(length);
}

std::string readEndpointAddress(ByteBuf& in, HAProxyAddressFamily family) {
  if (family == HAProxyAddressFamily::kAfIpv4) return NetUtil::intToIpAddress(takeField(in, 4, "an address").readInt());
  if (family == HAProxyAddressFamily::kAfUnix) {
    const ByteBuf field = takeField(in, kPathBytes, "an address");
    return std::string(field.readableView().substr(0, field.readableView().find('\0')));
  }
  // As in Netty, each of the eight groups is written out.
  std::string text;
  for (ByteBuf field = takeField(in, 16, "an address"); field.isReadable();) {
    text += fmt::format("{}{:x}", text.empty() ? "" : ":", field.readUnsignedShort());
  }
  return text;
}

Tlvs readTlvs(ByteBuf& in, int32_t depth) {
  if (depth > kMaxTlvDepth) throw HAProxyProtocolException(fmt::format("TLVs nest more than {} deep", kMaxTlvDepth));
  Tlvs tlvs;
  // One or two bytes at the end are padding.
  while (in.isReadable(3)) {
    const auto type = static_cast<uint8_t>(in.readByte());
    ByteBuf content = takeField(in, in.readUnsignedShort(), "a TLV");
    if (type != static_cast<uint8_t>(HAProxyTLV::Type::kPp2TypeSsl)) {
      tlvs.push_back(make<HAProxyTLV>(type, std::move(content)));
      continue;
    }
    ByteBuf rest = content.slice();
    const ByteBuf fixed = takeField(rest, 5, "the SSL TLV");
    const Tlvs inner = readTlvs(rest, depth + 1);
    tlvs.push_back(
        make<HAProxySSLTLV>(fixed.getInt(1), static_cast<uint8_t>(fixed.getByte(0)), inner, std::move(content)));
    if (depth == 0) tlvs.insert(tlvs.end(), inner.begin(), inner.end());
  }
  return tlvs;
}

// Gives null until the header is whole.
Ref<HAProxyMessage> readBinaryHeader(ByteBuf& in, int32_t maxBytes) {
  if (!in.isReadable(kFixedBytes)) return nullptr;
  const int32_t versionAndCommand = in.getUnsignedByte(in.readerIndex() + 12);
  const auto protocol = static_cast<Protocol>(in.getUnsignedByte(in.readerIndex() + 13));
  const int32_t length = kFixedBytes + in.getUnsignedShort(in.readerIndex() + 14);
  if (versionAndCommand != 0x20 && versionAndCommand != 0x21) {
    throw HAProxyProtocolException(
        fmt::format("the PROXY header's version and command are {:#04x}", versionAndCommand));
  }
  if (length > maxBytes) {
    throw HAProxyProtocolException(
        fmt::format("the PROXY header has {} bytes, over the limit of {}", length, maxBytes));
  }
  if (!in.isReadable(length)) return nullptr;
  // A copy, so that a message which is kept does not hold the whole buffer of a read.
  ByteBuf body = in.copy(in.readerIndex() + kFixedBytes, length - kFixedBytes);
  in.skipBytes(length);
  const auto command = static_cast<HAProxyCommand>(versionAndCommand & 1);
  if (command == HAProxyCommand::kLocal || protocol == Protocol::kUnknown) {
    return withoutAddresses(HAProxyProtocolVersion::kV2, command);
  }
  if (nameOf(protocol).empty()) {
    throw HAProxyProtocolException(fmt::format("the PROXY header's protocol is {:#04x}", static_cast<int>(protocol)));
  }
  const HAProxyAddressFamily family = addressFamily(protocol);
  std::string source = readEndpointAddress(body, family);
  std::string destination = readEndpointAddress(body, family);
  const auto readPort = [&] {
    return family == HAProxyAddressFamily::kAfUnix ? 0 : takeField(body, 2, "a port").readUnsignedShort();
  };
  const int32_t sourcePort = readPort();
  const int32_t destinationPort = readPort();
  return make<HAProxyMessage>(HAProxyProtocolVersion::kV2, command, protocol, std::move(source), std::move(destination),
                              sourcePort, destinationPort, readTlvs(body, 0));
}

Ref<HAProxyMessage> readHeader(ByteBuf& in, int32_t maxBinaryBytes) {
  if (mayOpenWith(in.readableView(), kBinarySignature)) return readBinaryHeader(in, maxBinaryBytes);
  if (mayOpenWith(in.readableView(), kTextSignature)) return readTextHeader(in);
  throw HAProxyProtocolException("the connection does not open with a PROXY header");
}

}  // namespace

HAProxyMessageDecoder::HAProxyMessageDecoder(int32_t maxTlvSize)
    : maxBinaryBytes_(kFixedBytes + 2 * kPathBytes + std::clamp(maxTlvSize, 0, 65535)) {
  setSingleDecode(true);
}

ProtocolDetectionResult<HAProxyProtocolVersion> HAProxyMessageDecoder::detectProtocol(const ByteBuf& buffer) {
  using Result = ProtocolDetectionResult<HAProxyProtocolVersion>;
  const std::string_view bytes = buffer.readableView();
  if (bytes.size() < kBinarySignature.size()) return Result::needsMoreData();
  if (bytes.starts_with(kBinarySignature)) return Result::detected(HAProxyProtocolVersion::kV2);
  return bytes.starts_with(kTextSignature) ? Result::detected(HAProxyProtocolVersion::kV1) : Result::invalid();
}

void HAProxyMessageDecoder::channelRead(ChannelHandlerContext& ctx, Message msg) {
  ByteToMessageDecoder::channelRead(ctx, std::move(msg));
  // The decoder stays until the header has been handled, so that handlers which are added then get the bytes after it.
  if (state_ == State::kDone) ctx.pipeline().removeIfExists(*this);
}

void HAProxyMessageDecoder::decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) {
  if (state_ != State::kReading) {
    ByteBuf rest = in.readSlice(in.readableBytes());
    if (state_ == State::kDone) out.add(std::move(rest));
    return;
  }
  try {
    if (Ref<HAProxyMessage> header = readHeader(in, maxBinaryBytes_)) {
      state_ = State::kDone;
      out.add(std::move(header));
    }
  } catch (const RuntimeException&) {
    const Throwable cause = internal::currentAs<HAProxyProtocolException>();
    state_ = State::kFailed;
    in.skipBytes(in.readableBytes());
    ctx.close();
    cause.rethrow();
  }
}

}  // namespace netty
