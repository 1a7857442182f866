// What the two sides of the opening handshake share. Internal.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "netty_cpp/handler/codec/http/http_headers.h"
#include "netty_cpp/util/attribute_map.h"

namespace netty::internal {

inline constexpr std::string_view kWebSocketVersion = "13";

// Whether Upgrade and Connection name WebSocket.
bool isWebSocketUpgrade(const HttpHeaders& headers);

// It is set on a client's channel by a handler that has added an offer to the request on its way out.
AttributeKey<bool> extensionOfferedKey();
// The values of that name, as one comma-separated list.
std::string joinedValues(const HttpHeaders& headers, std::string_view name);

// The elements of a comma-separated list. Throws IllegalArgumentException for one that is not a token.
std::vector<std::string> parseSubprotocols(std::string_view list);

// As browsers spell them. Throws IllegalArgumentException for one that is neither an origin nor "self".
std::vector<std::string> parseAllowedOrigins(std::vector<std::string> origins);
// `allowed` comes from parseAllowedOrigins().
bool isOriginAllowed(const HttpHeaders& request, const std::vector<std::string>& allowed);

}  // namespace netty::internal
