#include "netty_cpp/buffer/byte_buf_util.h"

#include <algorithm>
#include <charconv>
#include <cstring>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "netty_cpp/util/format.h"

namespace netty {

std::string ByteBufUtil::hexDump(ConstBytes bytes) {
  return absl::BytesToHexString({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

std::string ByteBufUtil::hexDump(const ByteBuf& buffer, int32_t fromIndex, int32_t length) {
  if (length < 0) internal::throwNegative("length", length);
  return hexDump(buffer.slice(fromIndex, length));
}

std::vector<uint8_t> ByteBufUtil::decodeHexDump(std::string_view hexDump) {
  if (hexDump.size() % 2 != 0) {
    throw IllegalArgumentException(fmt::format("a hex dump needs an even number of digits, not {}", hexDump.size()));
  }
  std::vector<uint8_t> bytes(hexDump.size() / 2);
  for (size_t i = 0; i < bytes.size(); ++i) {
    const char* pair = hexDump.data() + 2 * i;
    if (std::from_chars(pair, pair + 2, bytes[i], 16).ptr != pair + 2) {
      throw IllegalArgumentException(
          fmt::format("\"{}\" at index {} is not two hex digits", absl::CHexEscape({pair, 2}), 2 * i));
    }
  }
  return bytes;
}

std::string ByteBufUtil::prettyHexDump(const ByteBuf& buffer) {
  constexpr size_t kRowBytes = 16;
  const std::string_view bytes = buffer.readableView();
  if (bytes.empty()) return {};
  const std::string rule = fmt::format("+{0:-<8}+{0:-<49}+{0:-<16}+", "");
  std::string table = fmt::format("{0:9}+{0:-<49}+\n{0:9}|", "");
  for (size_t column = 0; column < kRowBytes; ++column) table += fmt::format("{:3x}", column);
  table += " |\n" + rule + "\n";
  for (size_t offset = 0; offset < bytes.size(); offset += kRowBytes) {
    std::string digits;
    std::string characters;
    for (const char byte : bytes.substr(offset, kRowBytes)) {
      digits += ' ' + hexDump({&byte, 1});
      characters += absl::ascii_isprint(byte) ? byte : '.';
    }
    table += fmt::format("|{:08x}|{:49}|{:16}|\n", offset, digits, characters);
  }
  return table + rule;
}

std::string ByteBufUtil::prettyHexDump(const ByteBuf& buffer, int32_t offset, int32_t length) {
  return prettyHexDump(buffer.slice(offset, length));
}

std::vector<uint8_t> ByteBufUtil::getBytes(const ByteBuf& buffer) {
  const std::string_view bytes = buffer.readableView();
  return {bytes.begin(), bytes.end()};
}

std::vector<uint8_t> ByteBufUtil::getBytes(const ByteBuf& buffer, int32_t start, int32_t length) {
  return getBytes(buffer.slice(start, length));
}

ByteBuf ByteBufUtil::encodeString(ByteBufAllocator& alloc, std::string_view text, Charset charset) {
  std::string encoded;
  if (charset != CharsetUtil::kUtf8) text = encoded = CharsetUtil::encode(text, charset);
  // Text too long for any buffer is refused by the write.
  return alloc.buffer(text.size() <= INT32_MAX ? static_cast<int32_t>(text.size()) : 0).writeBytes(text);
}

ByteBuf ByteBufUtil::readBytes(ByteBufAllocator& alloc, ByteBuf& buffer, int32_t length) {
  const ByteBuf bytes = buffer.readSlice(length);  // First, so that a false length allocates nothing.
  return alloc.buffer(length).writeBytes(bytes.readableSpan());
}

bool ByteBufUtil::isText(const ByteBuf& buffer, Charset charset) {
  return CharsetUtil::isWellFormed(buffer.readableView(), charset);
}

bool ByteBufUtil::isText(const ByteBuf& buffer, int32_t index, int32_t length, Charset charset) {
  return isText(buffer.slice(index, length), charset);
}

int32_t ByteBufUtil::indexOf(const ByteBuf& needle, const ByteBuf& haystack) {
  const std::string_view wanted = needle.readableView();
  const std::string_view bytes = haystack.readableView();
  if (wanted.empty()) return 0;
  const auto* found = static_cast<const char*>(memmem(bytes.data(), bytes.size(), wanted.data(), wanted.size()));
  return found == nullptr ? -1 : haystack.readerIndex() + static_cast<int32_t>(found - bytes.data());
}

bool ByteBufUtil::equals(const ByteBuf& a, int32_t aStartIndex, const ByteBuf& b, int32_t bStartIndex, int32_t length) {
  if (const int32_t least = std::min({aStartIndex, bStartIndex, length}); least < 0) {
    internal::throwNegative("an index or the length", least);
  }
  if (a.writerIndex() - length < aStartIndex || b.writerIndex() - length < bStartIndex) return false;
  return a.slice(aStartIndex, length) == b.slice(bStartIndex, length);
}

}  // namespace netty
