#include "netty_cpp/handler/codec/http2/internal/http2_settings_payload.h"

#include <nghttp2/nghttp2.h>

#include "absl/strings/escaping.h"
#include "netty_cpp/util/exceptions.h"

namespace netty::internal {

std::string settingsPayloadOf(const Http2Settings& settings) {
  ByteBuf payload = Unpooled::buffer();
  for (const auto& [key, value] : settings.entries()) payload.writeShort(key).writeInt(static_cast<int32_t>(value));
  return std::string(payload.readableView());
}

std::string settingsHeaderOf(const Http2Settings& settings) {
  return absl::WebSafeBase64Escape(settingsPayloadOf(settings));
}

std::optional<Http2Settings> parseSettingsHeader(std::string_view value) {
  constexpr size_t kEntrySize = 6;
  std::string bytes;
  if (!absl::WebSafeBase64Unescape({value.data(), value.size()}, &bytes) || bytes.size() % kEntrySize != 0 ||
      bytes.size() / kEntrySize > NGHTTP2_DEFAULT_MAX_SETTINGS) {
    return std::nullopt;
  }
  Http2Settings settings;
  try {
    for (ByteBuf payload = Unpooled::copiedBuffer(bytes); payload.isReadable();) {
      const auto key = static_cast<uint16_t>(payload.readUnsignedShort());
      settings.put(key, payload.readUnsignedInt());
    }
  } catch (const IllegalArgumentException&) {
    return std::nullopt;
  }
  return settings;
}

}  // namespace netty::internal
