// FlowControlHandler makes autoRead exact. A decoder gives all the messages of a read at once; this handler, placed
// after it, holds them while autoRead is off and lets one through for each read(), followed by channelReadComplete().
// With autoRead on, it holds them while a later handler has paused reading.
//
// The channel does not read while messages are held, and the events that tell of the end of input wait behind them. If
// the connection ends or the handler is removed, it first passes on all that it holds. Only a close() that passes
// through this handler drops them.
// Re-entrancy: a read() from inside channelRead() is answered once that call has returned, so the stack does not grow.
#pragma once

#include <cstddef>
#include <deque>
#include <vector>

#include "netty_cpp/transport/channel_duplex_handler.h"
#include "netty_cpp/transport/read_pause.h"

namespace netty {

class FlowControlHandler : public ChannelDuplexHandler {
 public:
  void channelRead(ChannelHandlerContext& ctx, Message msg) override;
  void channelReadComplete(ChannelHandlerContext& ctx) override;
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override;
  void channelInactive(ChannelHandlerContext& ctx) override;
  void handlerRemoved(ChannelHandlerContext& ctx) override;
  void read(ChannelHandlerContext& ctx) override;
  void close(ChannelHandlerContext& ctx, const ChannelPromise& promise) override;

 private:
  bool mayDeliver(ChannelHandlerContext& ctx) const;
  void deliver(ChannelHandlerContext& ctx);
  void deliverAll(ChannelHandlerContext& ctx);

  std::deque<Message> queue_;
  std::vector<Message> endEvents_;
  ReadPause pause_;
  size_t granted_ = 0;  // How many of the queued messages read() has asked for.
  bool wantsNext_ = false;
  bool delivering_ = false;
  bool ending_ = false;
  bool closedHere_ = false;
};

}  // namespace netty
