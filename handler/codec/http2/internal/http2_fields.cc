#include "netty_cpp/handler/codec/http2/internal/http2_fields.h"

#include <algorithm>
#include <string>

namespace netty::internal {

const AsciiString* findField(const Http2Headers& headers, std::string_view name) {
  for (const Http2Headers::Entry& entry : headers) {
    if (entry.name.contentEqualsIgnoreCase(name)) return &entry.value;
  }
  return nullptr;
}

PseudoHeaders::PseudoHeaders(const Http2Headers& headers) {
  auto field = headers.begin();
  for (; field != headers.end() && field->name.view().starts_with(':'); ++field) {
    const auto note = [&](const AsciiString*& first, std::string_view name) {
      if (field->name == name && first == nullptr) first = &field->value;
    };
    note(method, ":method");
    note(scheme, ":scheme");
    note(authority, ":authority");
    note(path, ":path");
    note(protocol, ":protocol");
    note(status, ":status");
  }
  regularFields = {field, headers.end()};
}

bool hasCapitals(std::string_view name) {
  return std::ranges::any_of(name, [](char c) { return c >= 'A' && c <= 'Z'; });
}

AsciiString lowerCaseOf(std::string_view name) {
  if (!hasCapitals(name)) return AsciiString(name);
  std::string lowerCase(name);
  std::ranges::transform(lowerCase, lowerCase.begin(), AsciiString::toLowerCase);
  return AsciiString(lowerCase);
}

}  // namespace netty::internal
