#include "netty_cpp/handler/codec/message_to_message_encoder.h"

#include "netty_cpp/concurrent/promise_combiner.h"

namespace netty::internal {
namespace {

// A message of several parts on its way out. Encoders may be shared, so these are listed by thread, not in the handler.
class PartsInFlight {
 public:
  PartsInFlight(ChannelHandlerContext& ctx, MessageList& parts, const ChannelPromise& promise)
      : ctx_(ctx),
        parts_(parts),
        promise_(promise),
        combiner_(ctx.executor()),
        outer_(std::exchange(innermost_, this)) {}
  ~PartsInFlight() { innermost_ = outer_; }

  static void catchUp(const ChannelHandlerContext& ctx) {
    for (PartsInFlight* message = innermost_; message != nullptr; message = message->outer_) {
      if (&message->ctx_ == &ctx) message->writeRest();
    }
  }

  void run() {
    writeRest();
    if (!promise_.isVoid()) combiner_.finish(promise_);
  }

 private:
  [[gnu::noinline]] void writeRest() {
    while (!parts_.isEmpty()) {
      if (promise_.isVoid()) {
        ctx_.write(parts_.poll(), promise_);
      } else {
        combiner_.add(ctx_.write(parts_.poll()));
      }
    }
  }

  static inline constinit thread_local PartsInFlight* innermost_ = nullptr;

  ChannelHandlerContext& ctx_;
  MessageList& parts_;
  const ChannelPromise& promise_;
  PromiseCombiner combiner_;
  PartsInFlight* const outer_;
};

[[gnu::noinline]] void writeSeveral(const ChannelHandler& encoder, ChannelHandlerContext& ctx, MessageList& parts,
                                    const ChannelPromise& promise) {
  if (parts.isEmpty())
    throw EncoderException(simpleTypeName(typeid(encoder)) + "::encode() must add at least one message");
  PartsInFlight(ctx, parts, promise).run();
}

}  // namespace

void finishPartsInFlight(const ChannelHandlerContext& ctx) { PartsInFlight::catchUp(ctx); }

void writeParts(const ChannelHandler& encoder, ChannelHandlerContext& ctx, MessageList& parts,
                const ChannelPromise& promise) {
  PartsInFlight::catchUp(ctx);
  if (parts.size() == 1) [[likely]] {
    ctx.write(MessageListAccess::takeFirst(parts), promise);
  } else {
    writeSeveral(encoder, ctx, parts, promise);
  }
}

}  // namespace netty::internal
