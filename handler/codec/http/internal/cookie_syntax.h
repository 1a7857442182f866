// What the cookie encoders and decoders share. Strict means RFC 6265's grammar. Lax takes anything that cannot be taken
// for another cookie, attribute or header. Internal.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "netty_cpp/handler/codec/http/cookie.h"

namespace netty::internal {

// In the order of Cookie::SameSite.
inline constexpr std::array<std::string_view, 3> kSameSiteNames = {"Lax", "Strict", "None"};

// From "name=value". Nothing if it is malformed.
std::optional<Cookie> parseCookiePair(std::string_view pair, bool strict);
// Throws IllegalArgumentException for a name or a value that is not allowed.
std::string formatCookiePair(const Cookie& cookie, bool strict);
// No semicolon and no control character.
bool isCookieText(std::string_view text);

}  // namespace netty::internal
