#include "netty_cpp/util/charset_util.h"

#include <algorithm>
#include <utility>

namespace netty {
namespace {

constexpr char32_t kMalformed = 0xFFFFFFFF;
constexpr char32_t kReplacement = 0xFFFD;
constexpr char32_t kByteOrderMark = 0xFEFF;
constexpr char32_t kFirstSupplementary = 0x10000;

bool isSurrogate(char32_t c) { return c >= 0xD800 && c <= 0xDFFF; }
bool isLowSurrogate(char32_t c) { return c >= 0xDC00 && c <= 0xDFFF; }
bool isUtf16(Charset charset) { return charset >= Charset::kUtf16; }

bool isAscii(std::string_view bytes) {
  return std::all_of(bytes.begin(), bytes.end(), [](char c) { return static_cast<uint8_t>(c) < 0x80; });
}

// Yields the code points of encoded bytes, and kMalformed for each piece that is none.
class CodePointReader {
 public:
  CodePointReader(std::string_view bytes, Charset charset) : rest_(bytes), charset_(charset) {
    if (charset != Charset::kUtf16) return;
    if (rest_.starts_with("\xFF\xFE")) charset_ = Charset::kUtf16Le;
    if (rest_.size() >= 2 && peekUnit() == kByteOrderMark) rest_.remove_prefix(2);
  }

  bool done() const { return rest_.empty(); }

  char32_t next() {
    if (charset_ == Charset::kUtf8) return nextUtf8();
    return isUtf16(charset_) ? nextUtf16() : takeByte();
  }

 private:
  char32_t peekByte(size_t offset = 0) const { return static_cast<uint8_t>(rest_[offset]); }

  char32_t peekUnit() const {
    return charset_ == Charset::kUtf16Le ? peekByte(1) << 8 | peekByte(0) : peekByte(0) << 8 | peekByte(1);
  }

  char32_t takeByte() {
    const char32_t byte = peekByte();
    rest_.remove_prefix(1);
    return byte;
  }

  char32_t nextUtf8() {
    const char32_t lead = takeByte();
    if (lead < 0x80) return lead;
    if (lead < 0xC2 || lead > 0xF4) return kMalformed;
    const int trailing = lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3;
    // The range of the second byte rules out overlong forms and anything past U+10FFFF.
    char32_t lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    char32_t highest = lead == 0xF4 ? 0x8F : 0xBF;
    char32_t c = lead & (0x3F >> trailing);
    for (int i = 0; i < trailing; ++i) {
      if (done() || peekByte() < lowest || peekByte() > highest) return kMalformed;
      c = c << 6 | (takeByte() & 0x3F);
      lowest = 0x80;
      highest = 0xBF;
    }
    return isSurrogate(c) ? kMalformed : c;
  }

  char32_t nextUtf16() {
    if (rest_.size() < 2) return dropRest();
    const char32_t first = peekUnit();
    rest_.remove_prefix(2);
    if (!isSurrogate(first)) return first;
    if (isLowSurrogate(first)) return kMalformed;
    if (rest_.size() < 2) return dropRest();
    const char32_t second = peekUnit();
    rest_.remove_prefix(2);
    if (!isLowSurrogate(second)) return kMalformed;  // Java drops both units too.
    return kFirstSupplementary + ((first & 0x3FF) << 10 | (second & 0x3FF));
  }

  char32_t dropRest() {
    rest_ = {};
    return kMalformed;
  }

  std::string_view rest_;
  Charset charset_;
};

void appendUtf8(std::string& out, char32_t c) {
  static constexpr char32_t kLeads[] = {0x00, 0xC0, 0xE0, 0xF0};
  const int trailing = (c >= 0x80) + (c >= 0x800) + (c >= kFirstSupplementary);
  out += static_cast<char>(kLeads[trailing] | c >> (6 * trailing));
  for (int i = trailing - 1; i >= 0; --i) out += static_cast<char>(0x80 | (c >> (6 * i) & 0x3F));
}

// Appends one UTF-16 code unit in any character set but UTF-8.
void appendUnit(std::string& out, char32_t unit, Charset charset) {
  if (!isUtf16(charset)) {
    out += unit <= 0xFF ? static_cast<char>(unit) : '?';
    return;
  }
  char bytes[] = {static_cast<char>(unit >> 8), static_cast<char>(unit)};
  if (charset == Charset::kUtf16Le) std::swap(bytes[0], bytes[1]);
  out.append(bytes, 2);
}

std::string transcode(std::string_view bytes, Charset from, Charset to) {
  if (!isUtf16(from) && !isUtf16(to) && isAscii(bytes)) return std::string(bytes);
  std::string out;
  out.reserve(bytes.size());
  if (to == Charset::kUtf16 && !bytes.empty()) appendUnit(out, kByteOrderMark, to);
  for (CodePointReader reader(bytes, from); !reader.done();) {
    char32_t c = reader.next();
    if (c == kMalformed) c = kReplacement;
    if (to == Charset::kUtf8) {
      appendUtf8(out, c);
    } else if (c < kFirstSupplementary) {
      appendUnit(out, c, to);
    } else {
      appendUnit(out, 0xD800 + ((c - kFirstSupplementary) >> 10), to);
      appendUnit(out, 0xDC00 + (c & 0x3FF), to);
    }
  }
  return out;
}

}  // namespace

std::string CharsetUtil::encode(std::string_view text, Charset charset) {
  return charset == kUtf8 ? std::string(text) : transcode(text, kUtf8, charset);
}

std::string CharsetUtil::decode(std::string_view bytes, Charset charset) { return transcode(bytes, charset, kUtf8); }

bool CharsetUtil::isWellFormed(std::string_view bytes, Charset charset) {
  if (charset == kUsAscii) return isAscii(bytes);
  for (CodePointReader reader(bytes, charset); !reader.done();) {
    if (reader.next() == kMalformed) return false;
  }
  return true;
}

}  // namespace netty
