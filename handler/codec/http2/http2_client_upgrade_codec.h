// Http2ClientUpgradeCodec lets an HttpClientUpgradeHandler offer "Upgrade: h2c". It serves one connection.
//
//   auto http1 = make<HttpClientCodec>();
//   auto http2 = make<Http2ClientUpgradeCodec>(Http2FrameCodecBuilder::forClient().build(),
//                                              make<Http2MultiplexHandler>(nullptr, upgradeStreamHandler));
//   ch.pipeline().addLast(http1, make<HttpClientUpgradeHandler>(http1, http2, 65536));
//
// If the server agrees, its response comes on stream 1.
#pragma once

#include <string>
#include <vector>

#include "netty_cpp/handler/codec/http/http_client_upgrade_handler.h"
#include "netty_cpp/handler/codec/http2/http2_connection_handler.h"

namespace netty {

class Http2ClientUpgradeCodec : public HttpClientUpgradeHandler::UpgradeCodec {
 public:
  // The connection handler takes the upgrade handler's place, and an Http2MultiplexHandler follows it. Any other second
  // handler is added instead of the first, and must add the first from its handlerAdded().
  explicit Http2ClientUpgradeCodec(Ref<Http2ConnectionHandler> connectionHandler, Ref<ChannelHandler> second = nullptr)
      : Http2ClientUpgradeCodec("", std::move(connectionHandler), std::move(second)) {}
  Http2ClientUpgradeCodec(std::string handlerName, Ref<Http2ConnectionHandler> connectionHandler,
                          Ref<ChannelHandler> second = nullptr);

  std::string protocol() const override { return std::string(Http2CodecUtil::kHttpUpgradeProtocolName); }
  std::vector<std::string> setUpgradeHeaders(ChannelHandlerContext& ctx, HttpRequest& upgradeRequest) override;
  void upgradeTo(ChannelHandlerContext& ctx, FullHttpResponse& upgradeResponse) override;

 private:
  const std::string handlerName_;
  const Ref<Http2ConnectionHandler> connectionHandler_;
  const Ref<ChannelHandler> second_;
  bool isHeadRequest_ = false;
};

}  // namespace netty
