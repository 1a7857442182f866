// UploadHandler stores each file of a POST /upload in one folder, under its base name, and serves a form for that at /.
// It waits for the disk, so add it on a group of its own.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "netty_cpp/handler/codec/http/http_response_status.h"
#include "netty_cpp/handler/codec/http/multipart/http_post_request_decoder.h"
#include "netty_cpp/netty.h"

namespace example {

struct UploadSettings {
  std::string root;
  netty::Ref<netty::HttpDataFactory> factory;
  netty::HttpPostDecoderConfig limits;
};

class UploadHandler : public netty::SimpleChannelInboundHandler<netty::HttpObject> {
 public:
  explicit UploadHandler(UploadSettings settings) : settings_(std::move(settings)) {}

  void channelRead0(netty::ChannelHandlerContext& ctx, netty::HttpObject& msg) override;
  void channelWritabilityChanged(netty::ChannelHandlerContext& ctx) override;
  void userEventTriggered(netty::ChannelHandlerContext& ctx, netty::Message event) override;
  void channelInactive(netty::ChannelHandlerContext& ctx) override { form_.reset(); }
  void exceptionCaught(netty::ChannelHandlerContext& ctx, const netty::Throwable& cause) override;

 private:
  void begin(netty::ChannelHandlerContext& ctx, netty::HttpRequest& request);
  void store(netty::ChannelHandlerContext& ctx);
  void refuse(netty::ChannelHandlerContext& ctx, const netty::HttpResponseStatus& status, std::string_view reason);

  const UploadSettings settings_;
  netty::Ref<netty::HttpPostRequestDecoder> form_;  // Dropping it deletes whatever has not been stored.
  bool closing_ = false;
};

}  // namespace example
