#include "netty_cpp/handler/flow/flow_control_handler.h"

#include <utility>

namespace netty {

void FlowControlHandler::channelRead(ChannelHandlerContext& ctx, Message msg) {
  queue_.push_back(std::move(msg));
  if (std::exchange(wantsNext_, false)) ++granted_;
  if (!delivering_) deliver(ctx);
}

void FlowControlHandler::read(ChannelHandlerContext& ctx) {
  if (granted_ < queue_.size()) {
    ++granted_;
    if (!delivering_) deliver(ctx);
    if (!ctx.channel().config().isAutoRead()) return;
  } else {
    wantsNext_ = true;
  }
  ctx.read();
}

void FlowControlHandler::deliver(ChannelHandlerContext& ctx) {
  struct Restore {
    bool& flag;
    bool value;
    ~Restore() { flag = value; }
  } const restore{delivering_, std::exchange(delivering_, true)};

  bool delivered = false;
  while (!queue_.empty() && (granted_ > 0 || ctx.channel().config().isAutoRead())) {
    if (granted_ > 0) --granted_;
    Message msg = std::move(queue_.front());
    queue_.pop_front();
    delivered = true;
    ctx.fireChannelRead(std::move(msg));
  }
  delivering_ = restore.value;
  // If the last message led to a read() that went to the transport, the batch ends with that read's.
  if (delivered && queue_.empty() && !wantsNext_) ctx.fireChannelReadComplete();
}

void FlowControlHandler::channelReadComplete(ChannelHandlerContext& ctx) {
  if (queue_.empty()) ctx.fireChannelReadComplete();
}

void FlowControlHandler::channelInactive(ChannelHandlerContext& ctx) {
  queue_.clear();
  granted_ = 0;
  ctx.fireChannelInactive();
}

void FlowControlHandler::handlerRemoved(ChannelHandlerContext& ctx) {
  granted_ = queue_.size();
  deliver(ctx);
}

}  // namespace netty
