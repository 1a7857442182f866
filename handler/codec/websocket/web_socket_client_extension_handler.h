// WebSocketClientExtensionHandler offers extensions to a server. It goes before the protocol handler, which must allow
// extensions. Channels may share it if they may share its handshakers.
//
//   pipeline.addLast(make<HttpClientCodec>(), make<WebSocketClientExtensionHandler>(stamps, deflate),
//                    make<WebSocketClientProtocolHandler>(config), make<MyHandler>());
//
// An answer that no handshaker takes, or whose extensions share a reserved bit, fails the handshake. As the 101 passes,
// the extensions' handlers replace this one. A frame with a reserved bit that none of them uses then closes the
// connection, and raises CorruptedWebSocketFrameException.
#pragma once

#include <concepts>
#include <utility>
#include <vector>

#include "netty_cpp/handler/codec/websocket/web_socket_extension.h"
#include "netty_cpp/transport/channel_duplex_handler.h"

namespace netty {

class WebSocketClientExtensionHandler : public ChannelDuplexHandler {
 public:
  using Handshakers = std::vector<Ref<WebSocketClientExtensionHandshaker>>;

  explicit WebSocketClientExtensionHandler(Handshakers handshakers);
  template <std::derived_from<WebSocketClientExtensionHandshaker>... T>
  explicit WebSocketClientExtensionHandler(Ref<T>... handshakers)
      : WebSocketClientExtensionHandler(Handshakers{std::move(handshakers)...}) {}

  bool isSharable() const override { return true; }
  void channelRead(ChannelHandlerContext& ctx, Message msg) override;
  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override;

 private:
  const Handshakers handshakers_;
};

}  // namespace netty
