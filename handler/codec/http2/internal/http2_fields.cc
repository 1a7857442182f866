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

AsciiString lowerCaseOf(std::string_view name) {
  if (std::ranges::none_of(name, [](char c) { return c >= 'A' && c <= 'Z'; })) return AsciiString(name);
  std::string lowerCase(name);
  std::ranges::transform(lowerCase, lowerCase.begin(), AsciiString::toLowerCase);
  return AsciiString(lowerCase);
}

}  // namespace netty::internal
