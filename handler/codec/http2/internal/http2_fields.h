// What Http2Headers and the conversions to and from HTTP/1 share. Internal.
#pragma once

#include <string_view>

#include "netty_cpp/handler/codec/http2/http2_headers.h"

namespace netty::internal {

// The first value of that name, without a copy, or null. It is valid until the headers change.
const AsciiString* findField(const Http2Headers& headers, std::string_view name);

AsciiString lowerCaseOf(std::string_view name);

}  // namespace netty::internal
