#include "netty_cpp/handler/codec/http3/http3_frames.h"

#include "netty_cpp/handler/codec/quic/quic_codec_builder.h"
#include "netty_cpp/util/format.h"

namespace netty {

std::optional<int64_t> Http3SettingsFrame::get(int64_t key) const {
  const auto found = values_.find(key);
  return found != values_.end() ? std::optional(found->second) : std::nullopt;
}

std::optional<int64_t> Http3SettingsFrame::put(int64_t key, int64_t value) {
  if (key == 0 || (key >= 2 && key <= 5)) throw IllegalArgumentException(fmt::format("HTTP/3 has no setting {}", key));
  if (key == kHttp3SettingsEnableConnectProtocol && value > 1)
    throw IllegalArgumentException("the setting 8 must be 0 or 1");
  internal::checkVarint(key, "a setting's key");
  internal::checkVarint(value, "a setting's value");
  const std::optional<int64_t> earlier = get(key);
  values_[key] = value;
  return earlier;
}

}  // namespace netty
