#include "netty_cpp/handler/codec/base64/base64.h"

#include <array>
#include <string>
#include <string_view>

#include "absl/strings/escaping.h"
#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/format.h"

namespace netty {
namespace {

constexpr size_t kLineLength = 76;

// Abseil does the arithmetic in the standard alphabet, and these tables lead to and from a dialect's. Zero stands for a
// character that is no digit.
struct Alphabet {
  constexpr explicit Alphabet(std::string_view digits) {
    for (size_t i = 0; i < kStandard.size(); ++i) {
      fromStandard[static_cast<uint8_t>(kStandard[i])] = digits[i];
      toStandard[static_cast<uint8_t>(digits[i])] = kStandard[i];
    }
  }

  static constexpr std::string_view kStandard = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

  std::array<char, 256> fromStandard{};
  std::array<char, 256> toStandard{};
};

// In the order of Base64Dialect.
constexpr std::array kAlphabets = {Alphabet(Alphabet::kStandard),
                                   Alphabet("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"),
                                   Alphabet("-0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz")};

// The digits of `text` in the standard alphabet, without white space or padding.
std::string digitsOf(std::string_view text, const Alphabet& alphabet) {
  std::string digits;
  digits.reserve(text.size());
  size_t padding = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<uint8_t>(text[i]);
    if (const char digit = alphabet.toStandard[byte]; digit != 0) {
      if (padding > 0) throw IllegalArgumentException(fmt::format("Base64 goes on after its padding, at offset {}", i));
      digits += digit;
    } else if (byte == '=') {
      const size_t inGroup = digits.size() % 4;
      if (inGroup < 2 || inGroup + ++padding > 4) {
        throw IllegalArgumentException(fmt::format("Base64 has padding where none belongs, at offset {}", i));
      }
    } else if (byte != ' ' && byte != '\t' && byte != '\r' && byte != '\n') {
      throw IllegalArgumentException(
          fmt::format("the byte 0x{:02x} at offset {} is no digit in this dialect of Base64", byte, i));
    }
  }
  return digits;
}

}  // namespace

ByteBuf Base64::encode(const ByteBuf& src, int32_t off, int32_t len, bool breakLines, Dialect dialect,
                       ByteBufAllocator& allocator, bool addPadding) {
  const ByteBuf range = src.slice(off, len);
  const std::string_view bytes = range.readableView();
  const size_t length = addPadding ? (bytes.size() + 2) / 3 * 4 : (bytes.size() * 4 + 2) / 3;
  const size_t size = length + (breakLines && length > 0 ? (length - 1) / kLineLength : 0);
  if (size > INT32_MAX) throw IllegalArgumentException(fmt::format("the Base64 of {} bytes fits in no buffer", len));

  std::string digits = absl::Base64Escape({bytes.data(), bytes.size()});
  digits.resize(length);
  const Alphabet& alphabet = kAlphabets.at(static_cast<size_t>(dialect));
  for (char& digit : digits) {
    if (digit != '=') digit = alphabet.fromStandard[static_cast<uint8_t>(digit)];
  }
  ByteBuf text = allocator.buffer(static_cast<int32_t>(size));
  std::string_view rest = digits;
  for (; breakLines && rest.size() > kLineLength; rest.remove_prefix(kLineLength)) {
    text.writeBytes(rest.substr(0, kLineLength)).writeByte('\n');
  }
  text.writeBytes(rest);
  return text;
}

ByteBuf Base64::decode(const ByteBuf& src, int32_t off, int32_t len, Dialect dialect, ByteBufAllocator& allocator) {
  const ByteBuf range = src.slice(off, len);
  const std::string digits = digitsOf(range.readableView(), kAlphabets.at(static_cast<size_t>(dialect)));
  std::string bytes;
  if (!absl::Base64Unescape(digits, &bytes)) {
    throw IllegalArgumentException(fmt::format("Base64 of {} digits is cut short in its last group", digits.size()));
  }
  return allocator.buffer(static_cast<int32_t>(bytes.size())).writeBytes(bytes);
}

}  // namespace netty
