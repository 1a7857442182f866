// WebSocketDecoderConfig: what a WebSocket13FrameDecoder accepts. The defaults are a server's.
//
//   make<WebSocket13FrameDecoder>(WebSocketDecoderConfig{.maxFramePayloadLength = 1 << 20})
#pragma once

#include <cstdint>

#include "netty_cpp/util/requirements.h"

namespace netty {

struct WebSocketDecoderConfig {
  static constexpr int32_t kDefaultMaxFramePayloadLength = 65'536;

  int32_t maxFramePayloadLength = kDefaultMaxFramePayloadLength;
  bool expectMaskedFrames = true;
  bool allowMaskMismatch = false;
  // Lets frames have reserved bits set, as compression needs.
  bool allowExtensions = false;
  // Sends a close frame and closes, besides raising CorruptedWebSocketFrameException.
  bool closeOnProtocolViolation = true;
  // Makes the protocol handler add a Utf8FrameValidator.
  bool withUTF8Validator = true;
};

}  // namespace netty
