// The origins that a server is told to allow, for CORS and WebSocket. Internal.
#pragma once

#include <string>
#include <string_view>

#include "netty_cpp/util/requirements.h"

namespace netty::internal::http {

// What a browser sends for a sandboxed page, a local file, and a request that was redirected between origins.
inline constexpr std::string_view kNullOrigin = "null";

// An origin as a browser spells it: in lower case, with no default port and no slash. Throws IllegalArgumentException
// for text that no browser would send, since allowing that would silently allow nobody.
std::string canonicalOrigin(std::string_view text);

}  // namespace netty::internal::http
