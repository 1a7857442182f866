#include "netty_cpp/handler/flow/flow_control_handler.h"

#include <utility>

#include "netty_cpp/transport/internal/end_of_input_event.h"
#include "netty_cpp/transport/internal/read_gate.h"

namespace netty {

void FlowControlHandler::channelRead(ChannelHandlerContext& ctx, Message msg) {
  queue_.push_back(std::move(msg));
  if (std::exchange(wantsNext_, false)) ++granted_;
  if (!delivering_) deliver(ctx);
}

void FlowControlHandler::read(ChannelHandlerContext& ctx) {
  internal::ReadGate* gate = ctx.channel().unsafe().readGateOrNull();
  if (gate != nullptr && ctx.channel().eventLoop().inEventLoop() && gate->takeRepeatedRead()) {
    // A pause has ended. Nobody has asked for one more message.
    if (!delivering_) deliver(ctx);
  } else if (granted_ < queue_.size()) {
    if (!ctx.channel().config().isAutoRead()) ++granted_;
    if (!delivering_) deliver(ctx);
    if (!ctx.channel().config().isAutoRead()) return;
  } else {
    wantsNext_ = true;
  }
  ctx.read();
}

bool FlowControlHandler::mayDeliver(ChannelHandlerContext& ctx) const {
  return ending_ || (ctx.channel().config().isAutoRead() ? !ctx.isReadPausedDownstream() : granted_ > 0);
}

void FlowControlHandler::deliver(ChannelHandlerContext& ctx) {
  struct Restore {
    bool& flag;
    bool value;
    ~Restore() { flag = value; }
  } const restore{delivering_, std::exchange(delivering_, true)};

  while (!queue_.empty() && mayDeliver(ctx)) {
    if (granted_ > 0) --granted_;
    Message msg = std::move(queue_.front());
    queue_.pop_front();
    if (queue_.empty()) pause_.release();
    ctx.fireChannelRead(std::move(msg));
    // The answer to each read() is a batch of its own, since a later decoder that could make nothing of the message
    // asks for the next one only when the batch ends.
    const bool goesOn = !queue_.empty() && mayDeliver(ctx) && (ending_ || ctx.channel().config().isAutoRead());
    if (!goesOn) ctx.fireChannelReadComplete();
  }
  delivering_ = restore.value;
  if (!queue_.empty()) {
    if (!pause_) pause_ = ctx.pauseReading();
    return;
  }
  for (Message& event : std::exchange(endEvents_, {})) ctx.fireUserEventTriggered(std::move(event));
}

void FlowControlHandler::deliverAll(ChannelHandlerContext& ctx) {
  ending_ = true;
  deliver(ctx);
}

void FlowControlHandler::channelReadComplete(ChannelHandlerContext& ctx) {
  if (queue_.empty()) ctx.fireChannelReadComplete();
}

void FlowControlHandler::userEventTriggered(ChannelHandlerContext& ctx, Message event) {
  if (internal::endsInput(event) && !queue_.empty()) return endEvents_.push_back(std::move(event));
  ctx.fireUserEventTriggered(std::move(event));
}

void FlowControlHandler::close(ChannelHandlerContext& ctx, const ChannelPromise& promise) {
  closedHere_ = true;
  ctx.close(promise);
}

void FlowControlHandler::channelInactive(ChannelHandlerContext& ctx) {
  if (closedHere_) {
    queue_.clear();
    endEvents_.clear();
    granted_ = 0;
    pause_.release();
  }
  deliverAll(ctx);
  ending_ = false;  // A datagram channel can become active again.
  ctx.fireChannelInactive();
}

void FlowControlHandler::handlerRemoved(ChannelHandlerContext& ctx) { deliverAll(ctx); }

}  // namespace netty
