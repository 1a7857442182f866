// MessageToByteEncoder<T> turns each outbound T into one buffer. Other messages pass on.
//
//   void encode(ChannelHandlerContext& ctx, Point& msg, ByteBuf& out) override { out.writeInt(msg.x).writeInt(msg.y); }
//
// encode() may move from `msg`, which is released when it returns. What it throws fails the write.
#pragma once

#include <utility>

#include "netty_cpp/handler/codec/codec_exceptions.h"
#include "netty_cpp/transport/channel_outbound_handler_adapter.h"

namespace netty {
namespace internal {

// Adds the encoder to any handler class, so that ByteToMessageCodec can have it too.
template <class T, class Base>
class WithByteEncoder : public Base {
 public:
  // Override it to narrow the choice further.
  virtual bool acceptOutboundMessage(const Message& msg) { return msg.is<T>(); }

  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override {
    if (T* value = acceptOutboundMessage(msg) ? msg.as<T>() : nullptr) {
      try {
        ByteBuf out = allocateBuffer(ctx, *value);
        encode(ctx, *value, out);
        msg = std::move(out);
      } catch (...) {
        currentAs<EncoderException>().rethrow();
      }
    }
    ctx.write(std::move(msg), promise);
  }

 protected:
  virtual void encode(ChannelHandlerContext& ctx, T& msg, ByteBuf& out) = 0;
  // Override it to start with the right capacity.
  virtual ByteBuf allocateBuffer(ChannelHandlerContext& ctx, T& msg) { return ctx.alloc().buffer(); }
};

}  // namespace internal

template <class T>
class MessageToByteEncoder : public internal::WithByteEncoder<T, ChannelOutboundHandlerAdapter> {};

}  // namespace netty
