#include "netty_cpp/handler/codec/http/http_headers.h"

#include <charconv>
#include <set>

#include "netty_cpp/buffer/byte_buf_allocator.h"
#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/http_syntax.h"
#include "netty_cpp/util/exceptions.h"

namespace netty {

using namespace internal::http;

namespace {

constexpr int64_t kFirstCapacity = 256;

void checkValue(std::string_view name, std::string_view value) {
  // The value stays out of the message, because it may be a secret.
  if (!isFieldText(value)) {
    throw IllegalArgumentException("the value of " + excerpt(name) + " has CR, LF or another control character");
  }
}

bool matches(std::string_view a, std::string_view b, bool ignoreCase = true) {
  return ignoreCase ? AsciiString::contentEqualsIgnoreCase(a, b) : a == b;
}

// Removes lines up to the first of that name, and gives its value.
std::optional<std::string_view> takeValue(std::string_view& lines, std::string_view name) {
  while (!lines.empty()) {
    const std::string_view line = lines.substr(0, lines.find('\r'));
    lines.remove_prefix(line.size() + kCrlf.size());
    if (line.size() > name.size() && line[name.size()] == ':' && matches(line.substr(0, name.size()), name) &&
        line.find(':') == name.size()) {
      return trim(line.substr(name.size() + 1));
    }
  }
  return std::nullopt;
}

class Decimal {
 public:
  explicit Decimal(int64_t value) : end_(std::to_chars(digits_, std::end(digits_), value).ptr) {}
  std::string_view view() const { return {digits_, end_}; }

 private:
  char digits_[20];
  const char* end_;
};

}  // namespace

HttpHeaders::Known HttpHeaders::recognize(std::string_view name) {
  const auto ifItIs = [&](std::string_view spelling, Known known) {
    return AsciiString::contentEqualsIgnoreCase(spelling, name) ? known : kUnknown;
  };
  switch (name.size()) {
    case HttpHeaderNames::kContentLength.size():
      return ifItIs(HttpHeaderNames::kContentLength, kContentLength);
    case HttpHeaderNames::kContentType.size():
      return ifItIs(HttpHeaderNames::kContentType, kContentType);
    case HttpHeaderNames::kHost.size():
      return ifItIs(HttpHeaderNames::kHost, kHost);
    case HttpHeaderNames::kTransferEncoding.size():
      return ifItIs(HttpHeaderNames::kTransferEncoding, kTransferEncoding);
    default:
      return kUnknown;
  }
}

HttpHeaders::Known HttpHeaders::checkName(std::string_view name) {
  const Known known = recognize(name);
  if (known == kUnknown && !isToken(name)) throw IllegalArgumentException(excerpt(name) + " is not a header name");
  return known;
}

bool HttpHeaders::doesContain(std::string_view name) const {
  const Known known = recognize(name);
  return known != kUnknown ? (names_ & known) != 0 : find(name).has_value();
}

HttpHeaders::Entry HttpHeaders::takeEntry(std::string_view& lines) {
  const std::string_view line = lines.substr(0, lines.find('\r'));
  lines.remove_prefix(line.size() + kCrlf.size());
  const size_t colon = line.find(':');
  return {line.substr(0, colon), trim(line.substr(colon + 1))};
}

std::optional<std::string_view> HttpHeaders::find(std::string_view name) const {
  std::string_view rest = wireText();
  return mayContain(name) ? takeValue(rest, name) : std::nullopt;
}

std::optional<AsciiString> HttpHeaders::get(std::string_view name) const {
  const std::optional<std::string_view> value = find(name);
  return value ? std::optional(AsciiString(*value)) : std::nullopt;
}

AsciiString HttpHeaders::get(std::string_view name, std::string_view defaultValue) const {
  return AsciiString(find(name).value_or(defaultValue));
}

std::optional<int32_t> HttpHeaders::getInt(std::string_view name) const {
  const std::string_view text = find(name).value_or("");
  int32_t value = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && stop == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

std::vector<AsciiString> HttpHeaders::getAll(std::string_view name) const {
  std::vector<AsciiString> values;
  for (std::string_view rest = wireText(); const auto value = takeValue(rest, name);) values.emplace_back(*value);
  return values;
}

std::vector<std::string> HttpHeaders::names() const {
  std::vector<std::string> names;
  std::set<std::string> seen;
  for (const Entry entry : *this) {
    std::string lower(entry.name);
    std::ranges::transform(lower, lower.begin(), AsciiString::toLowerCase);
    if (seen.insert(std::move(lower)).second) names.emplace_back(entry.name);
  }
  return names;
}

bool HttpHeaders::contains(std::string_view name, std::string_view value, bool ignoreCase) const {
  if (!mayContain(name)) return false;
  for (std::string_view rest = wireText(); const auto found = takeValue(rest, name);) {
    if (matches(*found, value, ignoreCase)) return true;
  }
  return false;
}

bool HttpHeaders::hasElement(std::string_view name, std::string_view value, bool ignoreCase) const {
  for (std::string_view rest = wireText(); auto list = takeValue(rest, name);) {
    while (!list->empty()) {
      if (matches(takeElement(*list), value, ignoreCase)) return true;
    }
  }
  return false;
}

int32_t HttpHeaders::size() const { return static_cast<int32_t>(std::ranges::count(wireText(), '\n')); }

void HttpHeaders::append(std::string_view name, std::string_view value, Known known) {
  const int64_t added = std::ssize(name) + std::ssize(value) + 4;
  ByteBuf previous;  // The arguments may point into it.
  if (!lines_.isValid() || lines_.isShared() || lines_.isReadOnly() || lines_.writableBytes() < added) {
    const int64_t capacity = std::max(kFirstCapacity, 2 * std::ssize(wireText()) + added);
    if (capacity > INT32_MAX) throw IllegalArgumentException("the headers do not fit in a buffer");
    previous = std::exchange(lines_, ByteBufAllocator::defaultAllocator().buffer(static_cast<int32_t>(capacity)));
    if (previous.isValid()) lines_.writeBytes(previous.readableSpan());
  }
  put(put(put(put(reinterpret_cast<char*>(lines_.writableSpan().data()), name), ": "), value), kCrlf);
  lines_.writerIndex(lines_.writerIndex() + static_cast<int32_t>(added));
  names_ |= bitOf(name) | known;
}

HttpHeaders& HttpHeaders::add(std::string_view name, std::string_view value) {
  const Known known = checkName(name);
  checkValue(name, value);
  append(name, trim(value), known);
  return *this;
}

HttpHeaders& HttpHeaders::set(std::string_view name, std::string_view value) {
  if (!contains(name)) return add(name, value);
  return *this = std::move(copy().remove(name).add(name, value));
}

HttpHeaders& HttpHeaders::addInt(std::string_view name, int64_t value) {
  append(name, Decimal(value).view(), checkName(name));
  return *this;
}

HttpHeaders& HttpHeaders::setInt(std::string_view name, int64_t value) { return set(name, Decimal(value).view()); }

HttpHeaders& HttpHeaders::add(const HttpHeaders& headers) {
  for (const auto [name, value] : headers) append(name, value, recognize(name));
  return *this;
}

HttpHeaders& HttpHeaders::setAll(const HttpHeaders& headers) {
  HttpHeaders kept;
  for (const auto [name, value] : *this) {
    if (!headers.contains(name)) kept.append(name, value, recognize(name));
  }
  return *this = std::move(kept.add(headers));
}

HttpHeaders& HttpHeaders::remove(std::string_view name) {
  if (!contains(name)) return *this;
  HttpHeaders kept;
  for (const Entry entry : *this) {
    if (!matches(entry.name, name)) kept.append(entry.name, entry.value, recognize(entry.name));
  }
  return *this = std::move(kept);
}

std::string HttpHeaders::toString() const {
  std::string text;
  for (const auto [name, value] : *this) text.append(text.empty() ? "" : "\n").append(name).append(": ").append(value);
  return text;
}

}  // namespace netty
