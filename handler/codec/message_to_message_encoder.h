// MessageToMessageEncoder<T> turns each outbound T into one or more messages. Other messages pass on.
//
//   void encode(ChannelHandlerContext& ctx, int32_t& msg, MessageList& out) override { out.add(std::to_string(msg)); }
//
// encode() may move from `msg`, which is released when it returns. The write's promise completes when all of the parts
// have, and fails if encode() adds nothing or throws. As in Netty, what it added before it threw is still written.
// Re-entrancy: the parts stay together and in order, even if one of them makes a handler write again.
#pragma once

#include <utility>

#include "netty_cpp/handler/codec/codec_exceptions.h"
#include "netty_cpp/handler/codec/message_list.h"
#include "netty_cpp/transport/channel_outbound_handler_adapter.h"

namespace netty {
namespace internal {

// Whether this context's encoder is in the middle of a message. If so, only writeParts() keeps the order.
bool hasPartsInFlight(const ChannelHandlerContext& ctx);
void writeParts(const ChannelHandler& encoder, ChannelHandlerContext& ctx, MessageList& parts,
                const ChannelPromise& promise);

// Adds the encoder to any handler class, so that MessageToMessageCodec can have it too.
template <class T, class Base>
class WithMessageEncoder : public Base {
 public:
  // Override it to narrow the choice further.
  virtual bool acceptOutboundMessage(const Message& msg) { return msg.is<T>(); }

  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override {
    MessageList out;
    if (T* value = acceptOutboundMessage(msg) ? msg.as<T>() : nullptr) {
      try {
        encode(ctx, *value, out);
      } catch (...) {
        const Throwable error = currentAs<EncoderException>();
        if (!out.isEmpty()) writeParts(*this, ctx, out, promise);
        error.rethrow();
      }
      msg.reset();
    } else {
      out.add(std::move(msg));
    }
    writeParts(*this, ctx, out, promise);
  }

 protected:
  virtual void encode(ChannelHandlerContext& ctx, T& msg, MessageList& out) = 0;
};

}  // namespace internal

template <class T>
class MessageToMessageEncoder : public internal::WithMessageEncoder<T, ChannelOutboundHandlerAdapter> {};

}  // namespace netty
