// ByteToMessageDecoder turns a stream of bytes into messages. It keeps what decode() leaves unread, and calls it again
// for as long as it makes progress.
//
//   void decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) override {
//     if (in.readableBytes() >= 4) out.add(in.readInt());
//   }
//
// Ownership: `in` is valid for the call. Slices of it keep their bytes, whatever arrives later.
// Re-entrancy: decode() is never re-entered. It and the later handlers may close the channel, remove or replace the
// decoder, or feed it more input: every byte is still handled once, and in order.
#pragma once

#include <cstdint>

#include "netty_cpp/handler/codec/codec_exceptions.h"
#include "netty_cpp/handler/codec/internal/cumulation.h"
#include "netty_cpp/handler/codec/message_list.h"
#include "netty_cpp/transport/channel_inbound_handler_adapter.h"

namespace netty {
namespace internal {

// What came of one call of a decoder's decode().
enum class DecodeStep : uint8_t {
  kAdvanced,         // Another call may get further.
  kRanOut,           // A ReplayingDecoder waits for more input.
  kConsumedNothing,  // The decoder waits for more input, and is at fault if it has added a message.
  kChangedNothing,   // A ReplayingDecoder neither ran out nor advanced, which is a fault.
};

}  // namespace internal

class ByteToMessageDecoder : public ChannelInboundHandlerAdapter {
 public:
  static constexpr int32_t kDefaultMaxBufferedBytes = 64 * 1024 * 1024;

  // Decodes at most one message for each channelRead(), as a protocol upgrade may need.
  void setSingleDecode(bool singleDecode) { singleDecode_ = singleDecode; }
  bool isSingleDecode() const { return singleDecode_; }

  // If decode() leaves more than this unread, it raises one TooLongFrameException. The decoder has then lost its place
  // in the stream, so it drops those bytes and all that follow.
  void setMaxBufferedBytes(int32_t maxBufferedBytes);
  int32_t maxBufferedBytes() const { return maxBufferedBytes_; }

  bool isSharable() const final { return false; }
  void channelRead(ChannelHandlerContext& ctx, Message msg) override;
  // With autoRead off, asks for another read if this batch gave no message.
  void channelReadComplete(ChannelHandlerContext& ctx) override;
  void channelInactive(ChannelHandlerContext& ctx) override;
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override;
  // Hands the unread bytes to the next handler. Override handlerRemoved0() instead.
  void handlerRemoved(ChannelHandlerContext& ctx) final;

 protected:
  // Must consume something if it adds a message. After it throws, the remaining bytes wait for the next read.
  virtual void decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) = 0;
  // Called when the input is shut down and when the channel closes, even if `in` is empty. Calls decode() if it is not.
  virtual void decodeLast(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out);
  virtual void handlerRemoved0(ChannelHandlerContext& ctx) {}

  int32_t actualReadableBytes() const { return cumulation_.size(); }
  // The buffer that decode() is given.
  ByteBuf& internalBuffer();

 private:
  class OutputScope;
  // These events may happen inside decode(), and then wait for decode() to return.
  enum Postponed : uint8_t { kInput = 1, kShutdown = 2, kInactive = 4, kRemoval = 8 };

  // Calls decode() once.
  virtual internal::DecodeStep decodeStep(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out);
  // Throws DecoderException if a step that did not advance shows a fault in decode().
  void checkStalledStep(internal::DecodeStep step) const;
  // Whether decode() skips past what it throws for, so that the rest is still worth decoding when the input ends.
  virtual bool recoversFromErrors() const { return false; }
  virtual void onEndOfInput() {}

  template <class Call>
  Throwable callSubclass(ChannelHandlerContext& ctx, Call call);
  void runPostponed(ChannelHandlerContext& ctx);
  Throwable decodeAvailable(ChannelHandlerContext& ctx, Throwable earlierError = {});
  void deliver(ChannelHandlerContext& ctx);
  Throwable enforceLimit();
  void endInput(ChannelHandlerContext& ctx, bool fireInactive);

  internal::Cumulation cumulation_;
  internal::Cumulation lateInput_;
  MessageList* out_ = nullptr;  // The outermost call's, which nested calls share to keep messages in order.
  int32_t maxBufferedBytes_ = kDefaultMaxBufferedBytes;
  uint8_t postponed_ = 0;
  bool inSubclass_ = false;
  bool gotNestedInput_ = false;
  bool removed_ = false;
  bool overflowed_ = false;
  bool singleDecode_ = false;
  bool batchHadInput_ = false;
  bool batchHadOutput_ = false;
};

}  // namespace netty
