// DecompressingHandler, the base of the handlers that decompress. It makes decompression a stream:
//
// - Output is made only while the channel would read: autoRead is on, or each read() gives one piece or message, and
//   no later handler holds a ReadPause. A whole message that has been begun is finished regardless.
// - The work of one turn of the loop is bounded, and the rest follows in later turns.
// - While input is held back, reading is paused. What is held is delivered before the end of the input, before
//   channelInactive(), and when the handler is removed. The events of a closed channel wait for that over several
//   turns too.
//
// Re-entrancy: later handlers may read, close the channel and remove this handler from any callback. Internal.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "netty_cpp/concurrent/turn_budget.h"
#include "netty_cpp/handler/codec/compression/internal/decompression.h"
#include "netty_cpp/handler/codec/internal/held_input.h"
#include "netty_cpp/transport/channel_inbound_handler_adapter.h"
#include "netty_cpp/transport/read_pause.h"

namespace netty::internal {

class DecompressingHandler : public ChannelInboundHandlerAdapter {
 public:
  bool isSharable() const final { return false; }

  void channelRead(ChannelHandlerContext& ctx, Message msg) override;
  void channelReadComplete(ChannelHandlerContext& ctx) override;
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override;
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override;
  void channelInactive(ChannelHandlerContext& ctx) override;
  void channelUnregistered(ChannelHandlerContext& ctx) override;
  void handlerRemoved(ChannelHandlerContext& ctx) override;
  void read(ChannelHandlerContext& ctx) override;

 protected:
  using Shape = Decompression::Shape;

  // `subject` is what an error calls the input that the limit is for, as in "the body". It must be static.
  explicit DecompressingHandler(const char* subject) : subject_(subject) {}

  // Looks at each message in its turn. It may call decompress(), or reset `msg` to drop it; otherwise `msg` passes on.
  // What this and wrap() throw goes to the next handler, and makes hasFailed() true.
  virtual void accept(ChannelHandlerContext& ctx, Message& msg) = 0;
  // Asked when the bytes of `source` have been used up, until it gives none. They must be static.
  virtual std::string_view moreInput(const Message& source) { return {}; }
  // What to pass on for some of the output of `source`, or a null message. Only the last piece may be empty.
  virtual Message wrap(Message& source, ByteBuf piece, bool isLast) = 0;
  // Called before `cause` goes to the next handler.
  virtual void onFailure(ChannelHandlerContext& ctx, const Throwable& cause, bool isOverLimit) {}

  void decompress(Decompressor& decompressor, const ByteBuf& input, Shape shape);
  // Limits the output from here on, until the next call.
  void allow(int64_t bytes) { limit_ = allowance_ = bytes; }
  bool hasFailed() const { return failed_; }

 private:
  enum class Pace : uint8_t { kOnDemand, kUnasked, kAtOnce };

  bool isHolding() const { return work_ || !held_.isEmpty(); }
  bool isWanted(ChannelHandlerContext& ctx) const;
  void advance(ChannelHandlerContext& ctx, Pace pace);
  // False if there is nothing that may be done now.
  bool step(ChannelHandlerContext& ctx, Pace pace);
  void begin(ChannelHandlerContext& ctx, Message msg);
  void inflate(ChannelHandlerContext& ctx);
  void fail(ChannelHandlerContext& ctx, const Throwable& cause);
  void deliver(ChannelHandlerContext& ctx, Message msg);
  void endBatch(ChannelHandlerContext& ctx);
  void continueNextTurn(ChannelHandlerContext& ctx);
  void finishClosing(ChannelHandlerContext& ctx);

  const char* const subject_;
  std::optional<Decompression> work_;
  Message source_;  // What work_ inflates.
  HeldInput held_;  // What follows it.
  ReadPause pause_;
  TurnBudget budget_;
  int64_t limit_ = 0;
  int64_t allowance_ = 0;
  bool demand_ = false;      // With autoRead off, a read() has not been answered with a message yet.
  bool askedAhead_ = false;  // That read() has been passed on, and no input has come since.
  // A message has been passed on since the last channelReadComplete(). A further read() is answered only after that
  // event, because a later decoder asks for more input only at the end of a batch that gave it no message.
  bool answered_ = false;
  bool inBatch_ = false;
  bool inChannelRead_ = false;
  bool owesReadComplete_ = false;
  bool advancing_ = false;
  bool continuationQueued_ = false;
  bool owesInactive_ = false;  // The pipeline's teardown is delayed meanwhile.
  bool owesUnregistered_ = false;
  bool failed_ = false;
};

}  // namespace netty::internal
