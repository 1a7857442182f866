// Http2Settings, the contents of a SETTINGS frame (RFC 9113, section 6.5.2). It is a value.
#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "netty_cpp/handler/codec/http2/http2_codec_util.h"

namespace netty {

class Http2Settings {
 public:
  // A header list of 8,192 bytes, and 100 concurrent streams.
  static Http2Settings defaultSettings() {
    return Http2Settings()
        .maxHeaderListSize(Http2CodecUtil::kDefaultHeaderListSize)
        .maxConcurrentStreams(Http2CodecUtil::kSmallestMaxConcurrentStreams);
  }

  // Throws IllegalArgumentException for a value that the protocol does not allow.
  Http2Settings& put(uint16_t key, int64_t value);
  // Puts each of the other's values.
  Http2Settings& copyFrom(const Http2Settings& other);
  Http2Settings& remove(uint16_t key) {
    values_.erase(key);
    return *this;
  }
  std::optional<int64_t> get(uint16_t key) const;
  const std::map<uint16_t, uint32_t>& entries() const { return values_; }

  std::optional<int64_t> headerTableSize() const { return get(kHeaderTableSize); }
  std::optional<int64_t> maxConcurrentStreams() const { return get(kMaxConcurrentStreams); }
  std::optional<int64_t> initialWindowSize() const { return get(kInitialWindowSize); }
  std::optional<int64_t> maxFrameSize() const { return get(kMaxFrameSize); }
  std::optional<int64_t> maxHeaderListSize() const { return get(kMaxHeaderListSize); }
  std::optional<bool> pushEnabled() const { return flag(kEnablePush); }
  std::optional<bool> connectProtocolEnabled() const { return flag(kEnableConnectProtocol); }
  // There is no server push, so a handler refuses `true`.
  Http2Settings& pushEnabled(bool enabled) { return put(kEnablePush, enabled ? 1 : 0); }
  // With this, a server takes a CONNECT that has a :protocol (RFC 8441).
  Http2Settings& connectProtocolEnabled(bool enabled) { return put(kEnableConnectProtocol, enabled ? 1 : 0); }
  Http2Settings& headerTableSize(int64_t value) { return put(kHeaderTableSize, value); }
  Http2Settings& maxConcurrentStreams(int64_t value) { return put(kMaxConcurrentStreams, value); }
  Http2Settings& initialWindowSize(int64_t value) { return put(kInitialWindowSize, value); }
  Http2Settings& maxFrameSize(int64_t value) { return put(kMaxFrameSize, value); }
  Http2Settings& maxHeaderListSize(int64_t value) { return put(kMaxHeaderListSize, value); }

  static constexpr uint16_t kHeaderTableSize = 1, kEnablePush = 2, kMaxConcurrentStreams = 3, kInitialWindowSize = 4,
                            kMaxFrameSize = 5, kMaxHeaderListSize = 6, kEnableConnectProtocol = 8;

 private:
  std::optional<bool> flag(uint16_t key) const { return get(key) ? std::optional(get(key) != 0) : std::nullopt; }

  std::map<uint16_t, uint32_t> values_;
};

}  // namespace netty
