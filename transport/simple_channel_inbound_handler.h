// A handler for inbound messages of one type; the others pass on. With T = Message it takes them all.
#pragma once

#include <utility>

#include "netty_cpp/transport/channel_inbound_handler_adapter.h"

namespace netty {

template <class T>
class SimpleChannelInboundHandler : public ChannelInboundHandlerAdapter {
 public:
  // Override it to narrow the choice further.
  virtual bool acceptInboundMessage(const Message& msg) { return msg.is<T>(); }

  void channelRead(ChannelHandlerContext& ctx, Message msg) override {
    T* value = acceptInboundMessage(msg) ? msg.as<T>() : nullptr;
    if (value != nullptr) {
      channelRead0(ctx, *value);
    } else {
      ctx.fireChannelRead(std::move(msg));
    }
  }

 protected:
  // The message is released when this returns. To keep it, move from it, or take a Ref if it is counted.
  virtual void channelRead0(ChannelHandlerContext& ctx, T& msg) = 0;
};

}  // namespace netty
