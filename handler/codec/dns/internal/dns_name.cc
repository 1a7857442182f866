#include "netty_cpp/handler/codec/dns/internal/dns_name.h"

#include <charconv>

#include "netty_cpp/handler/codec/codec_exceptions.h"
#include "netty_cpp/util/format.h"

namespace netty::internal {
namespace {

constexpr size_t kMaxNameBytes = 255;
constexpr size_t kMaxLabelBytes = 63;
// A name has at most 127 labels, and each may be reached through a pointer.
constexpr int32_t kMaxPointers = 128;

bool isPrintableAscii(char c) { return c >= ' ' && c <= '~'; }

[[noreturn]] void refuseDnsName(std::string_view reason) {
  throw IllegalArgumentException(fmt::format("invalid domain name: {}", reason));
}

// Takes one byte's spelling from the front of the text.
char takeLabelByte(std::string_view& text) {
  const bool isEscaped = text.front() == '\\';
  if (isEscaped) text.remove_prefix(1);
  if (text.empty()) refuseDnsName("it ends with a backslash");
  const char first = text.front();
  if (!isPrintableAscii(first)) refuseDnsName("it is not printable ASCII; give an international name in its xn-- form");
  if (!isEscaped || first < '0' || first > '9') {
    text.remove_prefix(1);
    return first;
  }
  uint8_t byte = 0;
  const std::string_view digits = text.substr(0, 3);
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), byte);
  if (error != std::errc() || end - digits.data() != 3) refuseDnsName("an escape needs three digits, up to 255");
  text.remove_prefix(3);
  return static_cast<char>(byte);
}

}  // namespace

std::string dnsNameToWire(std::string_view text) {
  std::string wire;
  if (text == ".") text = {};
  while (!text.empty()) {
    std::string label;
    while (!text.empty() && text.front() != '.' && label.size() <= kMaxLabelBytes) label += takeLabelByte(text);
    if (label.empty()) refuseDnsName("it has an empty label");
    if (label.size() > kMaxLabelBytes) refuseDnsName("a label is longer than 63 bytes");
    wire.append(1, static_cast<char>(label.size())).append(label);
    if (wire.size() >= kMaxNameBytes) refuseDnsName("it is longer than 255 bytes");
    if (!text.empty()) text.remove_prefix(1);
  }
  return wire + '\0';
}

std::string dnsNameToText(std::string_view wire) {
  std::string text;
  while (const size_t length = static_cast<uint8_t>(wire.front())) {
    for (const char c : wire.substr(1, length)) {
      if (c == '.' || c == '\\') text += '\\';
      if (isPrintableAscii(c)) {
        text += c;
      } else {
        text += fmt::format("\\{:03}", static_cast<uint8_t>(c));
      }
    }
    text += '.';
    wire.remove_prefix(1 + length);
  }
  return text.empty() ? "." : text;
}

std::string readDnsName(ByteBuf& in) {
  const ByteBuf whole = in.slice(0, in.writerIndex());
  const std::string_view message = whole.readableView();
  size_t at = in.readerIndex();
  const auto take = [&](size_t count) {
    if (at + count > message.size()) throw CorruptedFrameException("a domain name runs past the end of its data");
    at += count;
    return message.substr(at - count, count);
  };
  std::string wire;
  for (int32_t pointers = 0;;) {
    const auto length = static_cast<uint8_t>(take(1).front());
    if (length >= 0xc0) {
      const size_t target = (length & 0x3f) << 8 | static_cast<uint8_t>(take(1).front());
      if (pointers == 0) in.readerIndex(static_cast<int32_t>(at));
      if (++pointers > kMaxPointers) throw CorruptedFrameException("a domain name has a loop, or too many pointers");
      at = target;
      continue;
    }
    if (length > kMaxLabelBytes) throw CorruptedFrameException("a domain name has a label of an unknown kind");
    wire.append(1, static_cast<char>(length)).append(take(length));
    if (wire.size() > kMaxNameBytes) throw CorruptedFrameException("a domain name is longer than 255 bytes");
    if (length == 0) {
      if (pointers == 0) in.readerIndex(static_cast<int32_t>(at));
      return wire;
    }
  }
}

}  // namespace netty::internal
