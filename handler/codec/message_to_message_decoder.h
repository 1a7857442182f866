// MessageToMessageDecoder<T> turns each inbound T into any number of messages. Other messages pass on.
//
//   void decode(ChannelHandlerContext& ctx, std::string& msg, MessageList& out) override { out.add(std::stoi(msg)); }
//
// decode() may move from `msg`, which is released when it returns. If it throws, what it had added is delivered first.
#pragma once

#include <utility>

#include "netty_cpp/handler/codec/codec_exceptions.h"
#include "netty_cpp/handler/codec/message_list.h"
#include "netty_cpp/transport/channel_inbound_handler_adapter.h"

namespace netty {

template <class T>
class MessageToMessageDecoder : public ChannelInboundHandlerAdapter {
 public:
  // Override it to narrow the choice further.
  virtual bool acceptInboundMessage(const Message& msg) { return msg.is<T>(); }

  void channelRead(ChannelHandlerContext& ctx, Message msg) override {
    MessageList out;
    Throwable error;
    if (T* value = acceptInboundMessage(msg) ? msg.as<T>() : nullptr) {
      try {
        decode(ctx, *value, out);
      } catch (...) {
        error = internal::currentAs<DecoderException>();
      }
      msg.reset();
    } else {
      out.add(std::move(msg));
    }
    if (!isSharable()) {
      batchHadInput_ = true;
      batchHadOutput_ |= !out.isEmpty();
    }
    while (!out.isEmpty()) ctx.fireChannelRead(out.slots().takeFirst());
    if (error) error.rethrow();
  }

  // With autoRead off, asks for another read if this batch gave no message. A sharable decoder cannot keep count.
  void channelReadComplete(ChannelHandlerContext& ctx) override {
    if (batchHadInput_) {
      const bool starved = !batchHadOutput_;
      batchHadInput_ = batchHadOutput_ = false;
      if (starved && !ctx.channel().config().isAutoRead()) ctx.read();
    }
    ctx.fireChannelReadComplete();
  }

 protected:
  virtual void decode(ChannelHandlerContext& ctx, T& msg, MessageList& out) = 0;

  // Stands for channelRead() in a decoder that is not sharable, for a message that decode() would only add to `out`.
  void passUnchanged(ChannelHandlerContext& ctx, Message&& msg) {
    batchHadInput_ = batchHadOutput_ = true;
    ctx.fireChannelRead(std::move(msg));
  }

 private:
  bool batchHadInput_ = false;
  bool batchHadOutput_ = false;
};

}  // namespace netty
