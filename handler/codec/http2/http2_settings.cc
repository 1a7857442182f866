#include "netty_cpp/handler/codec/http2/http2_settings.h"

#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/format.h"

namespace netty {

Http2Settings& Http2Settings::put(uint16_t key, int64_t value) {
  const int64_t least = key == kMaxFrameSize ? Http2CodecUtil::kMaxFrameSizeLowerBound : 0;
  int64_t most = Http2CodecUtil::kMaxUnsignedInt;
  if (key == kEnablePush || key == kEnableConnectProtocol) most = 1;
  if (key == kInitialWindowSize) most = Http2CodecUtil::kMaxInitialWindowSize;
  if (key == kMaxFrameSize) most = Http2CodecUtil::kMaxFrameSizeUpperBound;
  if (value < least || value > most) {
    throw IllegalArgumentException(fmt::format("setting {} must be from {} to {}, not {}", key, least, most, value));
  }
  values_[key] = static_cast<uint32_t>(value);
  return *this;
}

Http2Settings& Http2Settings::copyFrom(const Http2Settings& other) {
  for (const auto& [key, value] : other.values_) values_[key] = value;
  return *this;
}

std::optional<int64_t> Http2Settings::get(uint16_t key) const {
  const auto found = values_.find(key);
  return found == values_.end() ? std::nullopt : std::optional<int64_t>(found->second);
}

}  // namespace netty
