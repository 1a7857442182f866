// WebSocketServerHandshaker answers one opening handshake, and turns an HTTP pipeline into a WebSocket one. Use it to
// decide request by request; otherwise WebSocketServerProtocolHandler does all of this.
//
// Any thread may call handshake(), once. The rest is settled when that returns.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "netty_cpp/handler/codec/websocket/close_web_socket_frame.h"
#include "netty_cpp/handler/codec/websocket/web_socket_decoder_config.h"
#include "netty_cpp/handler/codec/websocket/web_socket_exceptions.h"
#include "netty_cpp/handler/codec/websocket/web_socket_version.h"
#include "netty_cpp/transport/channel.h"

namespace netty {

class WebSocketServerHandshaker : public ReferenceCounted {
 public:
  static constexpr std::string_view kSubProtocolWildcard = "*";

  // `subprotocols` is a comma-separated list. `allowedOrigins` is as in WebSocketServerProtocolConfig.
  WebSocketServerHandshaker(std::string_view uri, std::string_view subprotocols,
                            const WebSocketDecoderConfig& decoderConfig = {},
                            std::vector<std::string> allowedOrigins = {});

  std::string uri() const { return uri_; }
  WebSocketVersion version() const { return WebSocketVersion::kV13; }
  const std::vector<std::string>& subprotocols() const { return subprotocols_; }
  const WebSocketDecoderConfig& decoderConfig() const { return decoderConfig_; }
  // The client's first choice among subprotocols().
  std::optional<std::string> selectedSubprotocol() const { return selectedSubprotocol_; }

  // Sends the 101. "wsencoder" and "wsdecoder" take the place of the HTTP codec, and the aggregator goes. The promise
  // succeeds before any frame is decoded. If the request is not a handshake, it throws
  // WebSocketServerHandshakeException and changes nothing. For an origin that is not allowed, that exception is a
  // WebSocketOriginException.
  ChannelFuture handshake(Channel& channel, HttpRequest& request, const HttpHeaders& responseHeaders = {}) {
    return handshake(channel, request, responseHeaders, channel.newPromise());
  }
  ChannelFuture handshake(Channel& channel, HttpRequest& request, const HttpHeaders& responseHeaders,
                          const ChannelPromise& promise);

  // Sends the frame and then closes gracefully, or closes after 10 seconds if the peer does not take the frame.
  // `from` is a Channel or a ChannelHandlerContext.
  template <class Invoker>
  ChannelFuture close(ChannelOutboundInvoker<Invoker>& from, Ref<CloseWebSocketFrame> frame) const {
    const ChannelFuture sent = from.writeAndFlush(std::move(frame));
    closeAfter(sent);
    return sent;
  }

 private:
  static void closeAfter(const ChannelFuture& sent);
  std::optional<std::string> selectSubprotocol(std::string_view requested) const;

  const std::string uri_;
  const std::vector<std::string> subprotocols_;
  const WebSocketDecoderConfig decoderConfig_;
  const std::vector<std::string> allowedOrigins_;
  std::optional<std::string> selectedSubprotocol_;
};

}  // namespace netty
