// ByteBufUtil: dumps, searches and comparisons. Where no range is given, a function works on the readable bytes. None
// moves an index, except those that write. For a CompositeByteBuf, pass join().

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "netty_cpp/buffer/byte_buf.h"
#include "netty_cpp/buffer/byte_buf_allocator.h"

namespace netty {

class ByteBufUtil {
 public:
  ByteBufUtil() = delete;

  // Two lower-case digits a byte.
  static std::string hexDump(ConstBytes bytes);
  static std::string hexDump(const ByteBuf& buffer) { return hexDump(buffer.readableSpan()); }
  static std::string hexDump(const ByteBuf& buffer, int32_t fromIndex, int32_t length);

  // Takes digits of either case. Throws IllegalArgumentException for anything else, or an odd number of them.
  static std::vector<uint8_t> decodeHexDump(std::string_view hexDump);

  // A table of 16 bytes a row, with offsets and the printable characters. It has no final newline.
  static std::string prettyHexDump(const ByteBuf& buffer);
  static std::string prettyHexDump(const ByteBuf& buffer, int32_t offset, int32_t length);

  static std::vector<uint8_t> getBytes(const ByteBuf& buffer);
  static std::vector<uint8_t> getBytes(const ByteBuf& buffer, int32_t start, int32_t length);

  // The first two return the number of bytes written, the others a new buffer.
  static int32_t writeUtf8(ByteBuf& buffer, std::string_view text) { return buffer.writeCharSequence(text); }
  static int32_t writeAscii(ByteBuf& buffer, std::string_view text) {
    return buffer.writeCharSequence(text, CharsetUtil::kUsAscii);
  }
  static ByteBuf writeUtf8(ByteBufAllocator& alloc, std::string_view text) {
    return encodeString(alloc, text, CharsetUtil::kUtf8);
  }
  static ByteBuf writeAscii(ByteBufAllocator& alloc, std::string_view text) {
    return encodeString(alloc, text, CharsetUtil::kUsAscii);
  }
  static ByteBuf encodeString(ByteBufAllocator& alloc, std::string_view text, Charset charset);

  // Reads `length` bytes into a new buffer.
  static ByteBuf readBytes(ByteBufAllocator& alloc, ByteBuf& buffer, int32_t length);

  // Whether the bytes are well-formed in `charset`.
  static bool isText(const ByteBuf& buffer, Charset charset = CharsetUtil::kUtf8);
  static bool isText(const ByteBuf& buffer, int32_t index, int32_t length, Charset charset = CharsetUtil::kUtf8);

  // The index in `haystack` at which `needle` first occurs, or -1. Takes linear time.
  static int32_t indexOf(const ByteBuf& needle, const ByteBuf& haystack);
  static int32_t indexOf(const ByteBuf& buffer, int32_t fromIndex, int32_t toIndex, int32_t value) {
    return buffer.indexOf(fromIndex, toIndex, value);
  }

  static bool equals(const ByteBuf& a, const ByteBuf& b) { return a.equals(b); }
  // False if either range passes its buffer's writerIndex().
  static bool equals(const ByteBuf& a, int32_t aStartIndex, const ByteBuf& b, int32_t bStartIndex, int32_t length);
  static int32_t compare(const ByteBuf& a, const ByteBuf& b) { return a.compareTo(b); }
  static int32_t hashCode(const ByteBuf& buffer) { return buffer.hashCode(); }

  // Reverse the order of a number's bytes.
  static int16_t swapShort(int16_t value) { return static_cast<int16_t>(__builtin_bswap16(value)); }
  static int32_t swapMedium(int32_t value) { return swapInt(value) >> 8; }
  static int32_t swapInt(int32_t value) { return static_cast<int32_t>(__builtin_bswap32(value)); }
  static int64_t swapLong(int64_t value) { return static_cast<int64_t>(__builtin_bswap64(value)); }
};

}  // namespace netty
