// HttpServerKeepAliveHandler closes a connection gracefully after its last response, which it sends with "Connection:
// close". A response is the last if it or its request is not keep-alive, or if only a close can mark the end of its
// body. It goes after the codec. Requests that follow the last one are dropped, because they could not be answered.
//
// On a ChannelDrainEvent, the requests that it has read become the last, and an idle connection closes. One that has
// had no request yet may still make one.
#pragma once

#include <cstdint>

#include "netty_cpp/transport/channel_duplex_handler.h"

namespace netty {

class HttpServerKeepAliveHandler : public ChannelDuplexHandler {
 public:
  void channelRead(ChannelHandlerContext& ctx, Message msg) override;
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override;
  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override;

 private:
  int64_t unanswered_ = 0;
  bool takesRequests_ = true;
  bool droppingInput_ = false;
  bool inResponse_ = false;
  bool inLastResponse_ = false;
  bool hadRequest_ = false;
  bool draining_ = false;
};

}  // namespace netty
