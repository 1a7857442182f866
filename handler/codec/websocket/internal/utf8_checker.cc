#include "netty_cpp/handler/codec/websocket/internal/utf8_checker.h"

#include <algorithm>

#include "netty_cpp/handler/codec/websocket/internal/byte_vector.h"

namespace netty::internal {
namespace {

// The most bytes that a character has after its first.
constexpr size_t kMaxFollowers = 3;

// For a text that fills a vector. The last one may overlap.
bool isAscii(std::string_view text) {
  const auto at = [&](size_t index) { return loadVector(text.data() + index); };
  size_t i = 0;
  for (; i + 4 * kVectorSize <= text.size(); i += 4 * kVectorSize) {
    if (hasTopBit(at(i) | at(i + kVectorSize) | at(i + 2 * kVectorSize) | at(i + 3 * kVectorSize))) return false;
  }
  ByteVector rest = at(text.size() - kVectorSize);
  for (; i + kVectorSize < text.size(); i += kVectorSize) rest |= at(i);
  return !hasTopBit(rest);
}

// Sets the top bit of each byte that cannot follow the three before it, which it reads too.
ByteVector faultsAt(const char* bytes) {
  const ByteVector byte = loadVector(bytes), previous = loadVector(bytes - 1);
  const auto mustFollow = (previous >= 0xC0) | (loadVector(bytes - 2) >= 0xE0) | (loadVector(bytes - 3) >= 0xF0);
  const auto follows = (byte & 0xC0) == 0x80;
  const auto isNeverUsed = (byte >= 0xF5) | ((byte & 0xFE) == 0xC0);
  // After E0 and F0 a low follower is overlong. After ED a high one is a surrogate, and after F4 it is past U+10FFFF.
  const auto isBelowA0 = (byte & 0x20) == 0, isBelow90 = (byte & 0x30) == 0;
  const auto isOutOfRange = ((previous == 0xE0) & isBelowA0) | ((previous == 0xED) & ~isBelowA0) |
                            ((previous == 0xF0) & isBelow90) | ((previous == 0xF4) & ~isBelow90);
  return std::bit_cast<ByteVector>((mustFollow ^ follows) | isNeverUsed | isOutOfRange);
}

// Where the character that ends or is cut at `end` begins, if it may be cut.
size_t lastStartBefore(std::string_view text, size_t end) {
  for (size_t start = end - 1; start >= end - kMaxFollowers; --start) {
    if ((text[start] & 0xC0) != 0x80) return start;
  }
  return end;
}

}  // namespace

// The two ends, where a character may be cut, go byte by byte.
bool Utf8Checker::accept(std::string_view bytes) {
  if (bytes.size() >= kVectorSize && missing_ == 0 && isAscii(bytes)) return true;
  if (bytes.size() < kMaxFollowers + kVectorSize) return acceptByteByByte(bytes);
  if (!acceptByteByByte(bytes.substr(0, kMaxFollowers))) return false;
  ByteVector faults = {};
  size_t end = kMaxFollowers;
  for (; end + kVectorSize <= bytes.size(); end += kVectorSize) faults |= faultsAt(bytes.data() + end);
  missing_ = 0;
  return !hasTopBit(faults) && acceptByteByByte(bytes.substr(lastStartBefore(bytes, end)));
}

bool Utf8Checker::acceptByteByByte(std::string_view bytes) {
  return std::ranges::all_of(bytes, [this](char byte) { return acceptByte(byte); });
}

// The grammar of RFC 3629, in which the range of the second byte rules out overlong forms, surrogates and anything
// past U+10FFFF.
inline bool Utf8Checker::acceptByte(uint8_t byte) {
  if (missing_ > 0) {
    --missing_;
    const bool fits = byte >= lowest_ && byte <= highest_;
    lowest_ = 0x80;
    highest_ = 0xBF;
    return fits;
  }
  if (byte < 0x80) return true;
  missing_ = byte < 0xE0 ? 1 : byte < 0xF0 ? 2 : 3;
  lowest_ = byte == 0xE0 ? 0xA0 : byte == 0xF0 ? 0x90 : 0x80;
  highest_ = byte == 0xED ? 0x9F : byte == 0xF4 ? 0x8F : 0xBF;
  return byte >= 0xC2 && byte <= 0xF4;
}

}  // namespace netty::internal
