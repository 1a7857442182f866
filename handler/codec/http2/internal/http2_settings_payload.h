// Settings as the payload of a SETTINGS frame, and as the value of the HTTP2-Settings header (RFC 7540, section 3.2.1).
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "netty_cpp/handler/codec/http2/http2_settings.h"

namespace netty::internal {

std::string settingsPayloadOf(const Http2Settings& settings);
std::string settingsHeaderOf(const Http2Settings& settings);
// Nothing if the value is malformed, or has more settings than nghttp2 takes.
std::optional<Http2Settings> parseSettingsHeader(std::string_view value);

}  // namespace netty::internal
