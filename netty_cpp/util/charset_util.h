// The character sets in which text can be put into bytes. Text itself, in a std::string or std::string_view, is always
// UTF-8.
//
//   buf.writeCharSequence("héllo", CharsetUtil::kIso88591);
//
// Conversions never fail: malformed input becomes U+FFFD, and a character that the set lacks becomes '?'.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "netty_cpp/util/requirements.h"

namespace netty {

enum class Charset : uint8_t { kUtf8, kUsAscii, kIso88591, kUtf16, kUtf16Be, kUtf16Le };

class CharsetUtil {
 public:
  CharsetUtil() = delete;

  static constexpr Charset kUtf8 = Charset::kUtf8;
  // Converts like kIso88591, as in Netty's buffers: bytes above 127 are kept. Only isWellFormed() rejects them.
  static constexpr Charset kUsAscii = Charset::kUsAscii;
  static constexpr Charset kIso88591 = Charset::kIso88591;
  // Writes big-endian after a byte order mark; obeys the mark, if any, when reading.
  static constexpr Charset kUtf16 = Charset::kUtf16;
  static constexpr Charset kUtf16Be = Charset::kUtf16Be;
  static constexpr Charset kUtf16Le = Charset::kUtf16Le;

  // The bytes of `text` in `charset`. For kUtf8 they are the bytes of `text`, unchecked.
  static std::string encode(std::string_view text, Charset charset);

  // The text that `bytes` hold, as valid UTF-8.
  static std::string decode(std::string_view bytes, Charset charset);

  static bool isWellFormed(std::string_view bytes, Charset charset);
};

}  // namespace netty
