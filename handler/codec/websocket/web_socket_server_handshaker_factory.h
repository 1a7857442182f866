// WebSocketServerHandshakerFactory gives the handshaker for a request's version. Any thread may use it.
//
//   if (auto handshaker = factory.newHandshaker(request)) handshaker->handshake(ctx.channel(), request);
//   else WebSocketServerHandshakerFactory::sendUnsupportedVersionResponse(ctx.channel());
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "netty_cpp/handler/codec/websocket/web_socket_server_handshaker.h"

namespace netty {

class WebSocketServerHandshakerFactory {
 public:
  // `allowedOrigins` is as in WebSocketServerProtocolConfig.
  WebSocketServerHandshakerFactory(std::string_view webSocketUrl, std::string_view subprotocols,
                                   const WebSocketDecoderConfig& decoderConfig,
                                   std::vector<std::string> allowedOrigins = {})
      : url_(webSocketUrl),
        subprotocols_(subprotocols),
        decoderConfig_(decoderConfig),
        allowedOrigins_(std::move(allowedOrigins)) {}
  WebSocketServerHandshakerFactory(
      std::string_view webSocketUrl, std::string_view subprotocols, bool allowExtensions,
      int32_t maxFramePayloadLength = WebSocketDecoderConfig::kDefaultMaxFramePayloadLength,
      bool allowMaskMismatch = false)
      : WebSocketServerHandshakerFactory(webSocketUrl, subprotocols,
                                         {maxFramePayloadLength, true, allowMaskMismatch, allowExtensions}) {}

  // Null if the request names a version other than 13. One that names none is refused by handshake().
  Ref<WebSocketServerHandshaker> newHandshaker(const HttpRequest& request) const;
  // Answers with 426 and the version to use.
  static ChannelFuture sendUnsupportedVersionResponse(Channel& channel);

 private:
  std::string url_;
  std::string subprotocols_;
  WebSocketDecoderConfig decoderConfig_;
  std::vector<std::string> allowedOrigins_;
};

}  // namespace netty
