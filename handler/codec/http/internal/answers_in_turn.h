// AnswersInTurn<Base>, the base of the handlers that answer some requests by themselves. A client matches responses to
// pipelined requests by their order alone. So input that such a handler would answer waits, with all that follows it
// and with reading paused, until the end of each earlier response has been written through the handler. Internal.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include "netty_cpp/handler/codec/http/internal/http_answer_order.h"
#include "netty_cpp/handler/codec/internal/held_input.h"
#include "netty_cpp/transport/channel_handler_context.h"
#include "netty_cpp/transport/internal/handler_timer.h"
#include "netty_cpp/transport/internal/pass_write_on.h"
#include "netty_cpp/transport/read_pause.h"

namespace netty::internal {

template <class Base>
class AnswersInTurn : public Base {
 public:
  using Base::Base;

  void channelRead(ChannelHandlerContext& ctx, Message msg) override {
    if (held_.isEmpty() && !mustWait(msg)) [[likely]]
      return readInTurn(ctx, std::move(msg));
    held_.addMessage(std::move(msg));
    if (!pause_) pause_ = ctx.pauseReading();
  }

  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override {
    if (!held_.isEmpty() && HeldInput::keepsItsPlace(event)) return held_.addEvent(std::move(event));
    Base::userEventTriggered(ctx, std::move(event));
  }

  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
    if (!held_.isEmpty() && HeldInput::keepsItsPlace(cause)) return held_.addFailure(cause);
    Base::exceptionCaught(ctx, cause);
  }

  void channelInactive(ChannelHandlerContext& ctx) override {
    stopWaiting(ctx);
    Base::channelInactive(ctx);
  }

  void handlerRemoved(ChannelHandlerContext& ctx) override {
    resume(ctx, Manner::kUntouched);
    Base::handlerRemoved(ctx);
  }

  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override {
    if (order_.hasUnfinished()) {
      order_.noteWritten(msg);
      if (!held_.isEmpty() && !order_.hasUnfinished()) [[unlikely]]
        resumeLater(ctx);
    }
    if constexpr (std::is_same_v<decltype(&Base::write), decltype(&ChannelHandler::write)>) {
      passWriteOn(ctx, std::move(msg), promise);
    } else {
      Base::write(ctx, std::move(msg), promise);
    }
  }

 protected:
  // Whether readInTurn() may answer this message, or close the connection for it.
  virtual bool answersItself(const Message& msg) const = 0;
  // Stands for channelRead(). It calls notePassedOn() before it passes the head of a request on.
  virtual void readInTurn(ChannelHandlerContext& ctx, Message&& msg) { Base::channelRead(ctx, std::move(msg)); }
  bool isHolding() const { return !held_.isEmpty(); }
  void notePassedOn() { order_.notePassedOn(); }

  // Deals with what is held, on a channel that has closed and so has no order to keep.
  void stopWaiting(ChannelHandlerContext& ctx) { resume(ctx, Manner::kOutOfTurn); }

 private:
  enum class Manner : uint8_t { kInTurn, kOutOfTurn, kUntouched };

  bool mustWait(const Message& msg) const { return order_.hasUnfinished() && answersItself(msg); }

  // The held input is read in a task, so that the answer follows the write that ended the wait, and so that no
  // handler gets input inside its own write().
  [[gnu::noinline]] void resumeLater(ChannelHandlerContext& ctx) {
    runNextTurn(ctx, [this, &ctx] { resume(ctx, Manner::kInTurn); });
  }

  void resume(ChannelHandlerContext& ctx, Manner manner) {
    for (bool owesReadComplete = false; owesReadComplete || !held_.isEmpty();) {
      try {
        const bool hasMessage = !held_.isEmpty() && held_.first().kind == HeldInput::Kind::kMessage;
        if (hasMessage && (manner != Manner::kInTurn || !mustWait(held_.first().value))) {
          owesReadComplete = true;
          Message msg = held_.takeFirst().value;
          manner == Manner::kUntouched ? void(ctx.fireChannelRead(std::move(msg))) : readInTurn(ctx, std::move(msg));
        } else if (std::exchange(owesReadComplete, false)) {
          Base::channelReadComplete(ctx);
        } else if (hasMessage) {
          return;
        } else if (HeldInput::Item news = held_.takeFirst(); news.cause) {
          Base::exceptionCaught(ctx, news.cause);
        } else {
          Base::userEventTriggered(ctx, std::move(news.value));
        }
      } catch (...) {
        Base::exceptionCaught(ctx, Throwable::current());
      }
    }
    pause_.release();
  }

  HttpAnswerOrder order_;
  HeldInput held_;
  ReadPause pause_;
};

}  // namespace netty::internal
