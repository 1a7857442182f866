// Http2ServerUpgradeCodec lets an HttpServerUpgradeHandler switch to HTTP/2 for "Upgrade: h2c". Make one for each
// offer.
//
//   [](std::string_view protocol) -> Ref<HttpServerUpgradeHandler::UpgradeCodec> {
//     if (protocol != Http2CodecUtil::kHttpUpgradeProtocolName) return nullptr;
//     return make<Http2ServerUpgradeCodec>(Http2FrameCodecBuilder::forServer().build(), newMultiplexHandler());
//   }
//
// The request becomes stream 1. An Http2FrameCodec reads it as frames; another handler finds it in the UpgradeEvent. A
// request stays on HTTP/1.1 if its settings are malformed, if HTTP/2 cannot express it, or if it has come over TLS.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "netty_cpp/handler/codec/http/http_server_upgrade_handler.h"
#include "netty_cpp/handler/codec/http2/http2_connection_handler.h"

namespace netty {

class Http2ServerUpgradeCodec : public HttpServerUpgradeHandler::UpgradeCodec {
 public:
  // The handlers take the upgrade handler's place, in this order.
  template <internal::HandlerArgument... Handlers>
  explicit Http2ServerUpgradeCodec(Ref<Http2ConnectionHandler> connectionHandler, Handlers&&... handlers)
      : Http2ServerUpgradeCodec("", std::move(connectionHandler), std::forward<Handlers>(handlers)...) {}
  template <internal::HandlerArgument... Handlers>
  Http2ServerUpgradeCodec(std::string handlerName, Ref<Http2ConnectionHandler> connectionHandler,
                          Handlers&&... handlers)
      : handlerName_(std::move(handlerName)),
        connectionHandler_(std::move(connectionHandler)),
        handlers_{std::forward<Handlers>(handlers)...} {
    if (!connectionHandler_) throw NullPointerException("an upgrade needs a connection handler");
  }

  std::vector<std::string> requiredUpgradeHeaders() const override;
  bool prepareUpgradeResponse(ChannelHandlerContext& ctx, FullHttpRequest& upgradeRequest,
                              HttpHeaders& upgradeHeaders) override;
  void upgradeTo(ChannelHandlerContext& ctx, FullHttpRequest& upgradeRequest) override;

 private:
  const std::string handlerName_;
  const Ref<Http2ConnectionHandler> connectionHandler_;
  const std::vector<Ref<ChannelHandler>> handlers_;
  Http2Settings peerSettings_;
};

}  // namespace netty
