#include "netty_cpp/handler/codec/compression/internal/decompressing_handler.h"

#include <string>
#include <utility>

#include "netty_cpp/handler/codec/compression/compression_exceptions.h"
#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/internal/handler_timer.h"

namespace netty::internal {
namespace {

// Sets a flag until the end of the scope, and then restores it.
class Raised {
 public:
  explicit Raised(bool& flag) : flag_(flag), before_(std::exchange(flag, true)) {}
  Raised(const Raised&) = delete;
  ~Raised() { flag_ = before_; }

 private:
  bool& flag_;
  const bool before_;
};

bool isAutoRead(ChannelHandlerContext& ctx) { return ctx.channel().config().isAutoRead(); }

}  // namespace

void DecompressingHandler::channelRead(ChannelHandlerContext& ctx, Message msg) {
  const Raised reading(inChannelRead_);
  const bool beginsBatch = !std::exchange(inBatch_, true);
  askedAhead_ = false;
  if (isHolding() || advancing_) {
    held_.addMessage(std::move(msg));
  } else {
    // Somebody has asked for this input, though perhaps an earlier handler, or before this handler was added.
    if (beginsBatch && !isAutoRead(ctx)) demand_ = true;
    begin(ctx, std::move(msg));
  }
  advance(ctx, Pace::kOnDemand);
}

void DecompressingHandler::channelReadComplete(ChannelHandlerContext& ctx) {
  inBatch_ = false;
  owesReadComplete_ = true;
  advance(ctx, Pace::kOnDemand);
}

void DecompressingHandler::userEventTriggered(ChannelHandlerContext& ctx, Message event) {
  if (isHolding() && HeldInput::keepsItsPlace(event)) return held_.addEvent(std::move(event));
  ctx.fireUserEventTriggered(std::move(event));
}

void DecompressingHandler::exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) {
  if (isHolding() && HeldInput::keepsItsPlace(cause)) return held_.addFailure(cause);
  ctx.fireExceptionCaught(cause);
}

void DecompressingHandler::channelInactive(ChannelHandlerContext& ctx) {
  if (!isHolding()) return void(ctx.fireChannelInactive());
  ctx.pipeline().delayTeardown();
  owesInactive_ = true;
  finishClosing(ctx);
}

void DecompressingHandler::channelUnregistered(ChannelHandlerContext& ctx) {
  owesUnregistered_ = owesInactive_;
  if (!owesUnregistered_) ctx.fireChannelUnregistered();
}

// Nobody can ask a closed channel for more, so only the budget paces this.
void DecompressingHandler::finishClosing(ChannelHandlerContext& ctx) {
  try {
    advance(ctx, Pace::kUnasked);
  } catch (...) {
    ctx.fireExceptionCaught(Throwable::current());  // A later handler's executor has shut down.
    if (isHolding()) continueNextTurn(ctx);
  }
  if (isHolding() || !std::exchange(owesInactive_, false)) return;
  try {
    ctx.fireChannelInactive();
    if (std::exchange(owesUnregistered_, false)) ctx.fireChannelUnregistered();
  } catch (...) {
    ctx.fireExceptionCaught(Throwable::current());
  }
  ctx.pipeline().resumeTeardown();
}

void DecompressingHandler::handlerRemoved(ChannelHandlerContext& ctx) {
  if (isHolding()) advance(ctx, Pace::kAtOnce);
  if (owesInactive_) finishClosing(ctx);
}

void DecompressingHandler::read(ChannelHandlerContext& ctx) {
  demand_ = !isAutoRead(ctx);
  askedAhead_ = !isHolding();
  // During a later handler's pause the channel must remember the request, and repeats it when that pause ends.
  if (askedAhead_ || ctx.isReadPausedDownstream()) return void(ctx.read());
  advance(ctx, Pace::kOnDemand);
}

bool DecompressingHandler::isWanted(ChannelHandlerContext& ctx) const {
  return ((demand_ && !answered_) || isAutoRead(ctx)) && !ctx.isReadPausedDownstream();
}

void DecompressingHandler::advance(ChannelHandlerContext& ctx, Pace pace) {
  if (pace == Pace::kOnDemand && (advancing_ || owesInactive_)) return;
  {
    const Raised advancing(advancing_);
    while (true) {
      if (step(ctx, pace)) continue;
      if (inChannelRead_ || !owesReadComplete_) break;
      endBatch(ctx);
    }
  }
  if (isHolding()) {
    if (!pause_) pause_ = ctx.pauseReading();
    // A read() that was kept here is unknown to the channel, which would not repeat it after a later handler's pause.
    if (demand_ && ctx.isReadPausedDownstream()) ctx.read();
    return;
  }
  pause_.release();
  if (demand_ && !inChannelRead_ && !isAutoRead(ctx) && !std::exchange(askedAhead_, true)) ctx.read();
}

bool DecompressingHandler::step(ChannelHandlerContext& ctx, Pace pace) {
  const bool isPaced = pace == Pace::kOnDemand;
  if (work_) {
    if (isPaced && !work_->isAmidWhole() && !isWanted(ctx)) return false;
    if (pace != Pace::kAtOnce && (!budget_.hasRoom() || !work_->mayGrow(ctx.executor()))) {
      continueNextTurn(ctx);
      return false;
    }
    inflate(ctx);
  } else if (held_.isEmpty()) {
    return false;
  } else if (held_.first().kind == HeldInput::Kind::kMessage) {
    if (isPaced && !isWanted(ctx)) return false;
    begin(ctx, held_.takeFirst().value);
  } else if (owesReadComplete_) {
    endBatch(ctx);
  } else if (HeldInput::Item news = held_.takeFirst(); news.cause) {
    ctx.fireExceptionCaught(news.cause);
  } else {
    ctx.fireUserEventTriggered(std::move(news.value));
  }
  return true;
}

void DecompressingHandler::begin(ChannelHandlerContext& ctx, Message msg) {
  try {
    accept(ctx, msg);
  } catch (...) {
    return fail(ctx, currentAs<DecoderException>());
  }
  if (work_) {
    source_ = std::move(msg);
  } else if (msg) {
    deliver(ctx, std::move(msg));
  }
}

void DecompressingHandler::decompress(Decompressor& decompressor, const ByteBuf& input, Shape shape) {
  // A whole message has to fit in one buffer.
  if (shape == Shape::kWhole && allowance_ >= INT32_MAX) allow(INT32_MAX - 1);
  work_.emplace(decompressor, input, shape);
}

void DecompressingHandler::inflate(ChannelHandlerContext& ctx) {
  Message output;
  try {
    budget_.spend(work_->step(ctx.alloc(), allowance_));
    if (allowance_ < 0) {
      throw DecompressionException(std::string(subject_) + " inflates past the limit of " + std::to_string(limit_) +
                                   " bytes");
    }
    if (work_->isDone()) work_->extend(moreInput(source_));
    if (work_->isDone()) {
      ByteBuf last = work_->takeOutput();
      work_.reset();
      Message source = std::move(source_);
      output = wrap(source, std::move(last), true);
    } else if (work_->hasFullPiece()) {
      output = wrap(source_, work_->takeOutput(), false);
    }
  } catch (...) {
    return fail(ctx, currentAs<DecoderException>());
  }
  if (output) deliver(ctx, std::move(output));
}

void DecompressingHandler::fail(ChannelHandlerContext& ctx, const Throwable& cause) {
  failed_ = true;
  Message sound;
  if (work_ && allowance_ >= 0 && work_->hasSoundOutput()) sound = wrap(source_, work_->takeOutput(), false);
  work_.reset();
  source_.reset();
  if (sound) deliver(ctx, std::move(sound));
  onFailure(ctx, cause, allowance_ < 0);
  ctx.fireExceptionCaught(cause);
}

void DecompressingHandler::deliver(ChannelHandlerContext& ctx, Message msg) {
  if (!std::exchange(answered_, true)) demand_ = false;
  owesReadComplete_ = true;
  ctx.fireChannelRead(std::move(msg));
}

void DecompressingHandler::endBatch(ChannelHandlerContext& ctx) {
  owesReadComplete_ = answered_ = false;
  ctx.fireChannelReadComplete();
}

void DecompressingHandler::continueNextTurn(ChannelHandlerContext& ctx) {
  if (std::exchange(continuationQueued_, true)) return;
  runNextTurn(ctx, [this, &ctx] {
    continuationQueued_ = false;
    if (owesInactive_) return finishClosing(ctx);
    try {
      if (isHolding()) advance(ctx, Pace::kOnDemand);
    } catch (...) {
      ctx.fireExceptionCaught(Throwable::current());  // A later handler's executor has shut down.
    }
  });
}

}  // namespace netty::internal
