// A handler for user events of one type; the others pass on.
#pragma once

#include <utility>

#include "netty_cpp/transport/channel_inbound_handler_adapter.h"

namespace netty {

template <class T>
class SimpleUserEventChannelHandler : public ChannelInboundHandlerAdapter {
 public:
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override {
    if (T* value = event.as<T>()) {
      eventReceived(ctx, *value);
    } else {
      ctx.fireUserEventTriggered(std::move(event));
    }
  }

 protected:
  virtual void eventReceived(ChannelHandlerContext& ctx, T& event) = 0;
};

}  // namespace netty
