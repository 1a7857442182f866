// What Http2Headers and the conversions to and from HTTP/1 share. Internal.
#pragma once

#include <span>
#include <string_view>

#include "netty_cpp/handler/codec/http2/http2_headers.h"

namespace netty::internal {

// The first value of that name, without a copy, or null. It is valid until the headers change.
const AsciiString* findField(const Http2Headers& headers, std::string_view name);

AsciiString lowerCaseOf(std::string_view name);

bool hasCapitals(std::string_view name);

// A block's pseudo-headers, found in one pass. Each is null if absent, and is valid until the block changes.
struct PseudoHeaders {
  explicit PseudoHeaders(const Http2Headers& headers);

  const AsciiString* method = nullptr;
  const AsciiString* scheme = nullptr;
  const AsciiString* authority = nullptr;
  const AsciiString* path = nullptr;
  const AsciiString* protocol = nullptr;
  const AsciiString* status = nullptr;
  std::span<const Http2Headers::Entry> regularFields;
};

}  // namespace netty::internal
