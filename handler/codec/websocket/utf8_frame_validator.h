// Utf8FrameValidator checks that text messages are UTF-8, wherever their fragments are cut. The protocol handlers add
// it. The first frame that cannot be part of valid text raises CorruptedWebSocketFrameException with the status 1007,
// and it and all later frames are dropped.
#pragma once

#include "netty_cpp/handler/codec/websocket/internal/utf8_checker.h"
#include "netty_cpp/handler/codec/websocket/web_socket_exceptions.h"
#include "netty_cpp/transport/channel_inbound_handler_adapter.h"

namespace netty {

class Utf8FrameValidator : public ChannelInboundHandlerAdapter {
 public:
  explicit Utf8FrameValidator(bool closeOnProtocolViolation = true) : closeOnViolation_(closeOnProtocolViolation) {}

  bool isSharable() const final { return false; }
  void channelRead(ChannelHandlerContext& ctx, Message msg) override;

 private:
  const bool closeOnViolation_;
  bool inText_ = false;
  bool failed_ = false;
  internal::Utf8Checker checker_;
};

}  // namespace netty
