#include "netty_cpp/handler/codec/byte_to_message_decoder.h"

#include <utility>

#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/transport/channel_shutdown_events.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {

using internal::DecodeStep;

// Provides out_, unless an outer call has done so.
class ByteToMessageDecoder::OutputScope {
 public:
  explicit OutputScope(ByteToMessageDecoder& decoder) : out_(decoder.out_) {
    if (out_ == nullptr) out_ = &list_;
  }
  ~OutputScope() {
    if (out_ == &list_) out_ = nullptr;
  }

 private:
  MessageList*& out_;
  MessageList list_;
};

void ByteToMessageDecoder::setMaxBufferedBytes(int32_t maxBufferedBytes) {
  maxBufferedBytes_ = internal::checkAtLeast(1, maxBufferedBytes, "maxBufferedBytes");
}

ByteBuf& ByteToMessageDecoder::internalBuffer() {
  if (!cumulation_.bytes().isValid()) cumulation_.bytes() = Unpooled::emptyBuffer();
  return cumulation_.bytes();
}

void ByteToMessageDecoder::decodeLast(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) {
  if (in.isReadable()) decode(ctx, in, out);
}

DecodeStep ByteToMessageDecoder::decodeStep(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) {
  const int32_t before = in.readableBytes();
  decode(ctx, in, out);
  return cumulation_.size() != before ? DecodeStep::kAdvanced : DecodeStep::kConsumedNothing;
}

[[gnu::noinline]] void ByteToMessageDecoder::checkStalledStep(DecodeStep step) const {
  if ((postponed_ & kRemoval) != 0) return;  // A decoder that removes itself may leave all of its input.
  const auto fail = [this](const char* fault) {
    throw DecoderException(internal::simpleTypeName(typeid(*this)) + "::decode() " + fault);
  };
  if (step == DecodeStep::kConsumedNothing && !out_->isEmpty()) fail("added a message but consumed no bytes");
  if (step == DecodeStep::kChangedNothing) fail("neither consumed bytes nor changed its state");
}

// Runs decode() or decodeLast(), and then the events that were postponed meanwhile. Returns what the call threw.
template <class Call>
Throwable ByteToMessageDecoder::callSubclass(ChannelHandlerContext& ctx, Call call) {
  Throwable error;
  inSubclass_ = true;
  try {
    call();
  } catch (...) {
    error = internal::currentAs<DecoderException>();
  }
  inSubclass_ = false;
  if (postponed_ != 0) [[unlikely]]
    runPostponed(ctx);
  return error;
}

void ByteToMessageDecoder::runPostponed(ChannelHandlerContext& ctx) {
  const uint8_t postponed = std::exchange(postponed_, 0);
  const auto runIf = [&](Postponed event, auto action) {
    try {
      if ((postponed & event) != 0) action();
    } catch (...) {
      exceptionCaught(ctx, Throwable::current());
    }
  };
  runIf(kInput, [&] { cumulation_.append(ctx.alloc(), std::move(lateInput_.bytes())); });
  lateInput_.clear();
  runIf(kShutdown, [&] { ByteToMessageDecoder::userEventTriggered(ctx, ChannelInputShutdownEvent()); });
  runIf(kInactive, [&] { endInput(ctx, true); });
  runIf(kRemoval, [&] { handlerRemoved(ctx); });
}

// Decodes until the input runs out or decode() throws, returns what was thrown, and leaves the last messages in out_.
// `earlierError` goes to exceptionCaught() once a message or another error follows it, and is otherwise returned.
Throwable ByteToMessageDecoder::decodeAvailable(ChannelHandlerContext& ctx, Throwable earlierError) {
  for (bool goOn = true; goOn && cumulation_.size() > 0;) {
    deliver(ctx);
    if (cumulation_.size() == 0) break;  // A later handler removed the decoder, or ended the input.
    Throwable error = callSubclass(ctx, [&] {
      const DecodeStep step = decodeStep(ctx, cumulation_.bytes(), *out_);
      if (step == DecodeStep::kAdvanced) return;
      goOn = false;
      checkStalledStep(step);
    });
    if (earlierError && (error || !out_->isEmpty())) exceptionCaught(ctx, std::exchange(earlierError, {}));
    if (error) return error;
    if (singleDecode_ && !out_->isEmpty()) break;
  }
  return earlierError;
}

inline void ByteToMessageDecoder::deliver(ChannelHandlerContext& ctx) {
  while (!out_->isEmpty()) {
    batchHadOutput_ = true;
    ctx.fireChannelRead(out_->slots().takeFirst());
  }
}

Throwable ByteToMessageDecoder::enforceLimit() {
  const int32_t buffered = cumulation_.size();
  if (buffered == 0 || buffered > maxBufferedBytes_) cumulation_.clear();
  if (buffered <= maxBufferedBytes_) return {};
  overflowed_ = true;
  return TooLongFrameException(
      fmt::format("{} has {} undecoded bytes, over its limit of {}; it drops all further input",
                  internal::simpleTypeName(typeid(*this)), buffered, maxBufferedBytes_));
}

void ByteToMessageDecoder::channelRead(ChannelHandlerContext& ctx, Message msg) {
  ByteBuf* input = msg.as<ByteBuf>();
  if (input == nullptr) {
    ctx.fireChannelRead(std::move(msg));
    return;
  }
  batchHadInput_ = true;
  if (overflowed_) return;
  (inSubclass_ ? lateInput_ : cumulation_).append(ctx.alloc(), std::move(*input));
  msg.reset();
  if (out_ != nullptr) {
    if (inSubclass_) postponed_ |= kInput;
    gotNestedInput_ = true;
    return;
  }

  const OutputScope scope(*this);
  do {
    gotNestedInput_ = false;
    Throwable error = decodeAvailable(ctx);
    if (Throwable overflow = enforceLimit()) error = std::move(overflow);
    deliver(ctx);
    if (error) error.rethrow();
  } while (gotNestedInput_);
}

void ByteToMessageDecoder::channelReadComplete(ChannelHandlerContext& ctx) {
  if (out_ == nullptr) {
    const bool starved = batchHadInput_ && !batchHadOutput_;
    batchHadInput_ = batchHadOutput_ = false;
    if (starved && !ctx.channel().config().isAutoRead()) ctx.read();
  }
  ctx.fireChannelReadComplete();
}

void ByteToMessageDecoder::channelInactive(ChannelHandlerContext& ctx) {
  if (inSubclass_) {
    postponed_ |= kInactive;
  } else {
    endInput(ctx, true);
  }
}

void ByteToMessageDecoder::userEventTriggered(ChannelHandlerContext& ctx, Message event) {
  if (event.is<ChannelInputShutdownEvent>()) {
    if (inSubclass_) {
      postponed_ |= kShutdown;
      return;
    }
    endInput(ctx, false);  // As in Netty, an exception from the last decoding takes the place of the event.
  }
  ctx.fireUserEventTriggered(std::move(event));
}

void ByteToMessageDecoder::endInput(ChannelHandlerContext& ctx, bool fireInactive) {
  const OutputScope scope(*this);
  onEndOfInput();
  Throwable error;
  int32_t before = 0;
  do {
    before = cumulation_.size();
    error = decodeAvailable(ctx, error);
  } while (error && recoversFromErrors() && cumulation_.size() < before);
  if (!error && !removed_) error = callSubclass(ctx, [&] { decodeLast(ctx, internalBuffer(), *out_); });
  cumulation_.clear();
  if (!out_->isEmpty()) {
    deliver(ctx);
    ctx.fireChannelReadComplete();
  }
  if (fireInactive) ctx.fireChannelInactive();
  if (error) error.rethrow();
}

void ByteToMessageDecoder::handlerRemoved(ChannelHandlerContext& ctx) {
  if (inSubclass_) {
    postponed_ |= kRemoval;
    return;
  }
  removed_ = true;
  ByteBuf leftover = std::move(cumulation_.bytes());
  try {
    if (out_ != nullptr) deliver(ctx);
    if (leftover.isValid() && leftover.isReadable()) {
      ctx.fireChannelRead(std::move(leftover));
      ctx.fireChannelReadComplete();
    }
  } catch (...) {
    // The next handler's executor has shut down. The subclass must still clean up.
    handlerRemoved0(ctx);
    throw;
  }
  handlerRemoved0(ctx);
}

}  // namespace netty
