// Base64 turns a buffer's bytes into Base64 text in a new buffer, and back. Any thread may call it.
//
//   ByteBuf text = Base64::encode(bytes, Base64Dialect::kUrlSafe);
//   ByteBuf again = Base64::decode(text, Base64Dialect::kUrlSafe);
//
// The forms with an offset and a length leave the source's indexes alone. The others consume its readable bytes, unless
// they throw. The result comes from the source's allocator unless one is given.
#pragma once

#include <concepts>
#include <cstdint>

#include "netty_cpp/buffer/byte_buf_allocator.h"
#include "netty_cpp/handler/codec/base64/base64_dialect.h"

namespace netty {

namespace internal {

// A named ByteBuf or a temporary one.
template <class T>
concept ConsumableByteBuf = std::same_as<T, ByteBuf> || std::same_as<T, ByteBuf&>;

}  // namespace internal

class Base64 {
  using Dialect = Base64Dialect;

 public:
  // `breakLines` puts a line feed after each 76 characters, but not at the end. As in Netty, it is on by default in all
  // dialects but kUrlSafe, so turn it off for a header's value. The flags are exact, lest a number pass for one.
  static ByteBuf encode(internal::ConsumableByteBuf auto&& src, Dialect dialect = Dialect::kStandard,
                        bool addPadding = true) {
    return encode(src, breaksLines(dialect), dialect, addPadding);
  }
  static ByteBuf encode(internal::ConsumableByteBuf auto&& src, std::same_as<bool> auto breakLines,
                        std::same_as<bool> auto addPadding) {
    return encode(src, breakLines, Dialect::kStandard, addPadding);
  }
  static ByteBuf encode(internal::ConsumableByteBuf auto&& src, std::same_as<bool> auto breakLines,
                        Dialect dialect = Dialect::kStandard, bool addPadding = true) {
    ByteBuf text = encode(src, src.readerIndex(), src.readableBytes(), breakLines, dialect, addPadding);
    src.readerIndex(src.writerIndex());
    return text;
  }
  static ByteBuf encode(const ByteBuf& src, int32_t off, int32_t len, Dialect dialect = Dialect::kStandard) {
    return encode(src, off, len, breaksLines(dialect), dialect);
  }
  static ByteBuf encode(const ByteBuf& src, int32_t off, int32_t len, bool breakLines,
                        Dialect dialect = Dialect::kStandard, bool addPadding = true) {
    return encode(src, off, len, breakLines, dialect, src.alloc(), addPadding);
  }
  static ByteBuf encode(const ByteBuf& src, int32_t off, int32_t len, bool breakLines, Dialect dialect,
                        ByteBufAllocator& allocator, bool addPadding = true);

  // Spaces, tabs and line ends are skipped, and the padding may be left out. IllegalArgumentException is thrown for a
  // character that the dialect lacks, for a last group of one digit, and for digits after the padding.
  static ByteBuf decode(internal::ConsumableByteBuf auto&& src, Dialect dialect = Dialect::kStandard) {
    ByteBuf bytes = decode(src, src.readerIndex(), src.readableBytes(), dialect);
    src.readerIndex(src.writerIndex());
    return bytes;
  }
  static ByteBuf decode(const ByteBuf& src, int32_t off, int32_t len, Dialect dialect = Dialect::kStandard) {
    return decode(src, off, len, dialect, src.alloc());
  }
  static ByteBuf decode(const ByteBuf& src, int32_t off, int32_t len, Dialect dialect, ByteBufAllocator& allocator);

 private:
  static bool breaksLines(Dialect dialect) { return dialect != Dialect::kUrlSafe; }
};

}  // namespace netty
