// Http2CodecUtil: the numbers and names of RFC 9113, and this library's defaults.
#pragma once

#include <cstdint>
#include <string_view>

#include "netty_cpp/buffer/unpooled.h"

namespace netty {

struct Http2CodecUtil {
  static constexpr std::string_view kTlsUpgradeProtocolName = "h2";
  static constexpr std::string_view kHttpUpgradeProtocolName = "h2c";
  static constexpr std::string_view kHttpUpgradeSettingsHeader = "HTTP2-Settings";
  static constexpr int32_t kHttpUpgradeStreamId = 1;
  static constexpr std::string_view kConnectionPreface = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n";
  static constexpr int32_t kConnectionStreamId = 0;
  static constexpr int32_t kFrameHeaderLength = 9;
  static constexpr int32_t kPingFramePayloadLength = 8;

  static constexpr int32_t kDefaultWindowSize = 65'535;
  static constexpr int32_t kDefaultHeaderTableSize = 4096;
  static constexpr int64_t kDefaultHeaderListSize = 8192;
  static constexpr int32_t kDefaultMaxFrameSize = 1 << 14;
  static constexpr int16_t kDefaultPriorityWeight = 16;
  static constexpr int64_t kDefaultGracefulShutdownTimeoutMillis = 30'000;
  static constexpr int32_t kSmallestMaxConcurrentStreams = 100;

  static constexpr int32_t kMaxFrameSizeLowerBound = 1 << 14;
  static constexpr int32_t kMaxFrameSizeUpperBound = (1 << 24) - 1;
  static constexpr int32_t kMaxInitialWindowSize = INT32_MAX;
  static constexpr int64_t kMaxUnsignedInt = UINT32_MAX;
  static constexpr int64_t kMaxConcurrentStreams = kMaxUnsignedInt;
  static constexpr int64_t kMaxHeaderTableSize = kMaxUnsignedInt;
  static constexpr int64_t kMaxHeaderListSize = kMaxUnsignedInt;

  static ByteBuf connectionPrefaceBuf() { return Unpooled::copiedBuffer(kConnectionPreface); }
  static constexpr bool isMaxFrameSizeValid(int32_t size) {
    return size >= kMaxFrameSizeLowerBound && size <= kMaxFrameSizeUpperBound;
  }
  static constexpr bool isStreamIdValid(int32_t id) { return id >= 0; }
  // Whether that side may open the stream.
  static constexpr bool isOutboundStream(bool isServer, int32_t id) { return id > 0 && isServer == (id % 2 == 0); }
};

}  // namespace netty
