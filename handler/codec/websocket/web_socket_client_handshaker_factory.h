// WebSocketClientHandshakerFactory: Netty's way to make a handshaker. For more settings, give a
// WebSocketClientProtocolConfig to make<WebSocketClientHandshaker>().
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "netty_cpp/handler/codec/websocket/web_socket_client_handshaker.h"

namespace netty {

class WebSocketClientHandshakerFactory {
 public:
  WebSocketClientHandshakerFactory() = delete;

  static Ref<WebSocketClientHandshaker> newHandshaker(
      std::string_view webSocketUrl, WebSocketVersion version, std::string_view subprotocol, bool allowExtensions,
      const HttpHeaders& customHeaders,
      int32_t maxFramePayloadLength = WebSocketDecoderConfig::kDefaultMaxFramePayloadLength, bool performMasking = true,
      bool allowMaskMismatch = false, std::optional<Duration> forceCloseTimeout = {}) {
    return make<WebSocketClientHandshaker>(WebSocketClientProtocolConfig{.webSocketUri = std::string(webSocketUrl),
                                                                         .subprotocol = std::string(subprotocol),
                                                                         .allowExtensions = allowExtensions,
                                                                         .customHeaders = customHeaders,
                                                                         .maxFramePayloadLength = maxFramePayloadLength,
                                                                         .performMasking = performMasking,
                                                                         .allowMaskMismatch = allowMaskMismatch,
                                                                         .forceCloseTimeout = forceCloseTimeout});
  }
};

}  // namespace netty
