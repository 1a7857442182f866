#include "netty_cpp/handler/codec/http2/http2_headers.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/numbers.h"
#include "netty_cpp/handler/codec/http/http_header_name.h"
#include "netty_cpp/handler/codec/http/internal/http_syntax.h"
#include "netty_cpp/handler/codec/http2/internal/http2_fields.h"
#include "netty_cpp/util/exceptions.h"

namespace netty {

namespace http = internal::http;

Http2Headers::Entry Http2Headers::checkedEntry(std::string_view name, std::string_view value) {
  value = http::trim(value);
  if (!http::isToken(name.substr(name.starts_with(':') ? 1 : 0))) {
    throw IllegalArgumentException(http::excerpt(name) + " is not a header's name");
  }
  AsciiString lowerCase = internal::lowerCaseOf(name);
  if (!http::isFieldText(value)) {
    throw IllegalArgumentException("the value of " + lowerCase.toString() + " has a control character");
  }
  if (isConnectionSpecific(name, value)) throw IllegalArgumentException("HTTP/2 forbids " + lowerCase.toString());
  return {std::move(lowerCase), AsciiString(value)};
}

bool Http2Headers::isConnectionSpecific(std::string_view name, std::string_view value) {
  using http::spells;
  if (name.size() == 2) {
    return AsciiString::contentEqualsIgnoreCase(name, "te") && !spells(value, "trailers");
  }
  return spells(name, "connection") || spells(name, "keep-alive") || spells(name, "proxy-connection") ||
         spells(name, "transfer-encoding") || spells(name, "upgrade");
}

bool Http2Headers::contains(std::string_view name) const { return internal::findField(*this, name) != nullptr; }

std::optional<AsciiString> Http2Headers::get(std::string_view name) const {
  const AsciiString* value = internal::findField(*this, name);
  return value != nullptr ? std::optional(*value) : std::nullopt;
}

bool Http2Headers::contains(std::string_view name, std::string_view value, bool ignoreCase) const {
  return std::ranges::any_of(entries_, [&](const Entry& entry) {
    return entry.name.contentEqualsIgnoreCase(name) &&
           (ignoreCase ? entry.value.contentEqualsIgnoreCase(value) : entry.value == value);
  });
}

std::optional<int32_t> Http2Headers::getInt(std::string_view name) const {
  const std::optional<int64_t> number = getLong(name);
  return number && std::in_range<int32_t>(*number) ? std::optional(static_cast<int32_t>(*number)) : std::nullopt;
}

std::optional<int64_t> Http2Headers::getLong(std::string_view name) const {
  const AsciiString* value = internal::findField(*this, name);
  int64_t number = 0;
  if (value == nullptr || !absl::SimpleAtoi({value->view().data(), value->view().size()}, &number)) return std::nullopt;
  return number;
}

std::string Http2Headers::toString() const {
  std::string text = "[";
  for (const auto& [name, value] : entries_)
    text.append(text.size() > 1 ? ", " : "").append(name).append(": ").append(value);
  return text + "]";
}

std::vector<AsciiString> Http2Headers::getAll(std::string_view name) const {
  std::vector<AsciiString> values;
  for (const Entry& entry : entries_) {
    if (entry.name.contentEqualsIgnoreCase(name)) values.push_back(entry.value);
  }
  return values;
}

Http2Headers& Http2Headers::add(std::string_view name, std::string_view value) {
  insert(checkedEntry(name, value));
  return *this;
}

Http2Headers& Http2Headers::set(std::string_view name, std::string_view value) {
  Entry entry = checkedEntry(name, value);
  remove(entry.name);
  insert(std::move(entry));
  return *this;
}

Http2Headers& Http2Headers::remove(std::string_view name) {
  const AsciiString kept(name);  // The argument may point into an entry that is erased.
  std::erase_if(entries_, [&](const Entry& entry) { return entry.name.contentEqualsIgnoreCase(kept); });
  return *this;
}

[[gnu::hot]] void Http2Headers::append(const internal::CheckedHttp2Field& field) {
  constexpr size_t kUsualCount = 8;
  if (entries_.empty()) entries_.reserve(kUsualCount);
  // The conversion lets the vector construct the entry in its place.
  struct InPlace {
    operator Entry() const { return {keep(field.name, field.nameLasts), keep(field.value, field.valueLasts)}; }
    static AsciiString keep(std::string_view text, bool lasts) {
      return lasts ? AsciiString::cached(text) : AsciiString(text);
    }

    const internal::CheckedHttp2Field& field;
  };
  entries_.emplace_back(InPlace{field});
}

void Http2Headers::insert(Entry entry) {
  const auto isPseudo = [](const Entry& each) { return each.name.view().starts_with(':'); };
  entries_.insert(isPseudo(entry) ? std::ranges::find_if_not(entries_, isPseudo) : entries_.end(), std::move(entry));
}

}  // namespace netty
