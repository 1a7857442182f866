#include "netty_cpp/handler/codec/http2/http2_settings.h"

#include "fmt/core.h"
#include "netty_cpp/util/exceptions.h"

namespace netty {

Http2Settings& Http2Settings::put(uint16_t key, int64_t value) {
  const int64_t least = key == kMaxFrameSize ? 1 << 14 : 0;
  int64_t most = UINT32_MAX;
  if (key == kEnablePush) most = 1;
  if (key == kInitialWindowSize) most = INT32_MAX;
  if (key == kMaxFrameSize) most = (1 << 24) - 1;
  if (value < least || value > most) {
    throw IllegalArgumentException(fmt::format("setting {} must be from {} to {}, not {}", key, least, most, value));
  }
  values_[key] = static_cast<uint32_t>(value);
  return *this;
}

std::optional<int64_t> Http2Settings::get(uint16_t key) const {
  const auto found = values_.find(key);
  return found == values_.end() ? std::nullopt : std::optional<int64_t>(found->second);
}

}  // namespace netty
