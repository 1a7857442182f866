#include "netty_cpp/handler/codec/http2/http2_headers.h"

#include <algorithm>
#include <string>

#include "netty_cpp/handler/codec/http/http_syntax.h"
#include "netty_cpp/util/exceptions.h"

namespace netty {
namespace {

namespace http = internal::http;

Http2Headers::Entry checkedEntry(std::string_view name, std::string_view value) {
  value = http::trim(value);
  if (!http::isToken(name.substr(name.starts_with(':') ? 1 : 0))) {
    throw IllegalArgumentException(http::excerpt(name) + " is not a header's name");
  }
  std::string lowerCase(name);
  std::ranges::transform(lowerCase, lowerCase.begin(), AsciiString::toLowerCase);
  if (!http::isFieldText(value))
    throw IllegalArgumentException("the value of " + lowerCase + " has a control character");
  if (Http2Headers::isConnectionSpecific(name, value)) throw IllegalArgumentException("HTTP/2 forbids " + lowerCase);
  return {AsciiString(lowerCase), AsciiString(value)};
}

}  // namespace

bool Http2Headers::isConnectionSpecific(std::string_view name, std::string_view value) {
  const auto is = [name](std::string_view other) { return AsciiString::contentEqualsIgnoreCase(name, other); };
  if (is("te")) return !AsciiString::contentEqualsIgnoreCase(value, "trailers");
  return is("connection") || is("keep-alive") || is("proxy-connection") || is("transfer-encoding") || is("upgrade");
}

std::optional<AsciiString> Http2Headers::get(std::string_view name) const {
  for (const Entry& entry : entries_) {
    if (entry.name.contentEqualsIgnoreCase(name)) return entry.value;
  }
  return std::nullopt;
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
  const AsciiString kept(name);  // It may be the name of an entry that goes.
  std::erase_if(entries_, [&](const Entry& entry) { return entry.name.contentEqualsIgnoreCase(kept); });
  return *this;
}

void Http2Headers::insert(Entry entry) {
  const auto isPseudo = [](const Entry& each) { return each.name.view().starts_with(':'); };
  entries_.insert(isPseudo(entry) ? std::ranges::find_if_not(entries_, isPseudo) : entries_.end(), std::move(entry));
}

}  // namespace netty
