// WebSocketClientProtocolHandler does the handshake when its channel becomes active, and deals with control frames.
// Later handlers get its events, and then text, binary and continuation frames. Write frames after kHandshakeComplete.
//
//   pipeline.addLast(make<HttpClientCodec>(), make<WebSocketClientProtocolHandler>(config), make<MyHandler>());
//
// A response that refuses the handshake fires WebSocketClientHandshakeException, and closes the channel.
#pragma once

#include <cstdint>

#include "netty_cpp/handler/codec/websocket/internal/web_socket_protocol_handler.h"
#include "netty_cpp/handler/codec/websocket/web_socket_client_handshaker.h"

namespace netty {

class WebSocketClientProtocolHandler : public internal::WebSocketProtocolHandler {
 public:
  // User events.
  enum class ClientHandshakeStateEvent : uint8_t { kHandshakeTimeout, kHandshakeIssued, kHandshakeComplete };

  explicit WebSocketClientProtocolHandler(const WebSocketClientProtocolConfig& config)
      : WebSocketClientProtocolHandler(make<WebSocketClientHandshaker>(config)) {}
  // Takes its settings from the handshaker's config().
  explicit WebSocketClientProtocolHandler(Ref<WebSocketClientHandshaker> handshaker);

  WebSocketClientHandshaker& handshaker() const { return *handshaker_; }

  void handlerAdded(ChannelHandlerContext& ctx) override;
  void channelActive(ChannelHandlerContext& ctx) override;
  void channelRead(ChannelHandlerContext& ctx, Message msg) override;

 private:
  const Ref<WebSocketClientHandshaker> handshaker_;
  bool answered_ = false;
};

}  // namespace netty
