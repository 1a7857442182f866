#include "netty_cpp/handler/codec/http/http_headers.h"

#include "absl/container/flat_hash_set.h"
#include "netty_cpp/handler/codec/http/date_formatter.h"
#include "netty_cpp/handler/codec/http/internal/http_syntax.h"
#include "netty_cpp/util/exceptions.h"

namespace netty {

using namespace internal::http;

namespace {

NameBits bitOf(std::string_view name) { return bitOfName(name); }

NameBits checkedBitOf(std::string_view name) {
  if (!isToken(name)) throw IllegalArgumentException(excerpt(name) + " is not a header name");
  return bitOf(name);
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

}  // namespace

// The value stays out of the message, because it may be a secret.
void HttpHeaders::refuseValue(std::string_view name) {
  throw IllegalArgumentException("the value of " + excerpt(name) + " has CR, LF or another control character");
}

std::string_view HttpHeaders::linesFor(std::string_view name) const {
  return (names_ & bitOf(name)) != 0 ? wireText() : std::string_view();
}

HttpHeaders::Entry HttpHeaders::takeEntry(std::string_view& lines) {
  const std::string_view line = lines.substr(0, lines.find('\r'));
  lines.remove_prefix(line.size() + kCrlf.size());
  const size_t colon = line.find(':');
  return {line.substr(0, colon), trim(line.substr(colon + 1))};
}

std::optional<std::string_view> HttpHeaders::find(std::string_view name) const {
  std::string_view rest = linesFor(name);
  return takeValue(rest, name);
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

std::optional<int16_t> HttpHeaders::getShort(std::string_view name) const {
  const std::optional<int32_t> value = getInt(name);
  return value && std::in_range<int16_t>(*value) ? std::optional(static_cast<int16_t>(*value)) : std::nullopt;
}

std::optional<int64_t> HttpHeaders::getTimeMillis(std::string_view name) const {
  const auto time = DateFormatter::parseHttpDate(find(name).value_or(""));
  return time ? std::optional(std::chrono::milliseconds(time->time_since_epoch()).count()) : std::nullopt;
}

std::vector<std::string> HttpHeaders::getAllAsString(std::string_view name) const {
  const std::vector<AsciiString> values = getAll(name);
  return {values.begin(), values.end()};
}

std::vector<std::pair<std::string, std::string>> HttpHeaders::entries() const {
  std::vector<std::pair<std::string, std::string>> all;
  for (const auto [name, value] : *this) all.emplace_back(name, value);
  return all;
}

std::vector<AsciiString> HttpHeaders::getAll(std::string_view name) const {
  std::vector<AsciiString> values;
  const bool isList = rules_ && rules_->combines(name);
  for (std::string_view rest = linesFor(name); auto value = takeValue(rest, name);) {
    do {
      values.emplace_back(isList ? takeQuotedElement(*value) : *value);
    } while (isList && !value->empty());
  }
  return values;
}

std::vector<std::string> HttpHeaders::names() const {
  std::vector<std::string> names;
  absl::flat_hash_set<std::string> seen;
  for (const Entry entry : *this) {
    std::string lower(entry.name);
    std::ranges::transform(lower, lower.begin(), AsciiString::toLowerCase);
    if (seen.insert(std::move(lower)).second) names.emplace_back(entry.name);
  }
  return names;
}

bool HttpHeaders::contains(std::string_view name) const { return has(name, bitOf(name)); }

bool HttpHeaders::contains(std::string_view name, std::string_view value, bool ignoreCase) const {
  for (std::string_view rest = linesFor(name); const auto found = takeValue(rest, name);) {
    if (matches(*found, value, ignoreCase)) return true;
  }
  return false;
}

bool HttpHeaders::containsValue(std::string_view name, std::string_view value, bool ignoreCase) const {
  for (std::string_view rest = linesFor(name); auto list = takeValue(rest, name);) {
    while (!list->empty()) {
      if (matches(takeElement(*list), value, ignoreCase)) return true;
    }
  }
  return false;
}

int32_t HttpHeaders::size() const { return static_cast<int32_t>(std::ranges::count(wireText(), '\n')); }

void HttpHeaders::append(Entry entry) { append(entry.name, bitOf(entry.name), entry.value); }

HttpHeaders& HttpHeaders::add(std::string_view name, std::string_view value) {
  return addValue(name, checkedBitOf(name), value);
}

HttpHeaders& HttpHeaders::set(std::string_view name, std::string_view value) {
  if (!contains(name)) return add(name, value);
  return *this = std::move(copy().remove(name).add(name, value));
}

HttpHeaders& HttpHeaders::addInt(std::string_view name, int64_t value) {
  return addChecked(name, checkedBitOf(name), Decimal(value).view());
}

HttpHeaders& HttpHeaders::setInt(std::string_view name, int64_t value) { return set(name, Decimal(value).view()); }

HttpHeaders& HttpHeaders::addByRules(Entry entry) {
  HttpHeaders more;
  more.append(entry);
  return add(more);
}

HttpHeaders& HttpHeaders::set(const HttpHeaders& headers) {
  return takeLines(rules_ ? std::move(HttpHeaders(rules_).add(headers)) : headers.copy());
}

HttpHeaders& HttpHeaders::add(const HttpHeaders& headers) {
  if (rules_) {
    rules_->add(*this, headers);
    return *this;
  }
  for (const Entry entry : headers) append(entry);
  return *this;
}

HttpHeaders& HttpHeaders::setAll(const HttpHeaders& headers) {
  HttpHeaders kept(rules_);
  for (const Entry entry : *this) {
    if (!headers.contains(entry.name)) kept.append(entry);
  }
  return *this = std::move(kept.add(headers));
}

HttpHeaders& HttpHeaders::remove(std::string_view name) {
  if (!contains(name)) return *this;
  HttpHeaders kept;
  for (const Entry entry : *this) {
    if (!matches(entry.name, name)) kept.append(entry);
  }
  return takeLines(std::move(kept));
}

std::string HttpHeaders::toString() const {
  std::string text;
  for (const auto [name, value] : *this) text.append(text.empty() ? "" : "\n").append(name).append(": ").append(value);
  return text;
}

}  // namespace netty
