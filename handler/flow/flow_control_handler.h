// FlowControlHandler makes autoRead exact. A decoder gives all the messages of a read at once; this handler, placed
// after it, holds them while autoRead is off and lets one through for each read().
//
// What it holds is dropped when the channel closes, and passed on if the handler is removed.
// Re-entrancy: a read() from inside channelRead() is answered once that call has returned, so the stack does not grow.
#pragma once

#include <cstddef>
#include <deque>

#include "netty_cpp/transport/channel_duplex_handler.h"

namespace netty {

class FlowControlHandler : public ChannelDuplexHandler {
 public:
  void channelRead(ChannelHandlerContext& ctx, Message msg) override;
  void channelReadComplete(ChannelHandlerContext& ctx) override;
  void channelInactive(ChannelHandlerContext& ctx) override;
  void handlerRemoved(ChannelHandlerContext& ctx) override;
  void read(ChannelHandlerContext& ctx) override;

 private:
  void deliver(ChannelHandlerContext& ctx);

  std::deque<Message> queue_;
  size_t granted_ = 0;  // How many of the queued messages read() has asked for.
  bool wantsNext_ = false;
  bool delivering_ = false;
};

}  // namespace netty
