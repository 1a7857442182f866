#include "netty_cpp/handler/codec/message_to_message_encoder.h"

#include <optional>

#include "netty_cpp/concurrent/promise_combiner.h"

namespace netty::internal {
namespace {

// A message on its way out, in several parts or behind such a one. Encoders may be shared, so these are listed by
// thread, not in the handler.
class PartsInFlight {
 public:
  PartsInFlight(ChannelHandlerContext& ctx, MessageList& parts, const ChannelPromise& promise)
      : ctx_(ctx),
        parts_(parts),
        promise_(promise),
        combiner_(parts.size() > 1 && !promise.isVoid() ? std::optional(PromiseCombiner(ctx.executor()))
                                                        : std::nullopt),
        earlier_(latestOf(ctx)),
        outer_(std::exchange(innermost_, this)) {}
  ~PartsInFlight() { innermost_ = outer_; }

  static PartsInFlight* latestOf(const ChannelHandlerContext& ctx) {
    PartsInFlight* message = innermost_;
    while (message != nullptr && &message->ctx_ != &ctx) message = message->outer_;
    return message;
  }

  void run() {
    writeRest();
    if (combiner_) combiner_->finish(promise_);
  }

 private:
  void writeRest() {
    if (earlier_ != nullptr) earlier_->writeRest();
    while (!parts_.isEmpty()) {
      if (combiner_) {
        combiner_->add(ctx_.write(parts_.poll()));
      } else {
        ctx_.write(parts_.poll(), promise_);
      }
    }
  }

  static inline constinit thread_local PartsInFlight* innermost_ = nullptr;

  ChannelHandlerContext& ctx_;
  MessageList& parts_;
  const ChannelPromise& promise_;
  std::optional<PromiseCombiner> combiner_;  // Empty if the parts can share the promise.
  PartsInFlight* const earlier_;
  PartsInFlight* const outer_;
};

[[gnu::noinline]] void writeSeveral(const ChannelHandler& encoder, ChannelHandlerContext& ctx, MessageList& parts,
                                    const ChannelPromise& promise) {
  if (parts.isEmpty())
    throw EncoderException(simpleTypeName(typeid(encoder)) + "::encode() must add at least one message");
  PartsInFlight(ctx, parts, promise).run();
}

}  // namespace

bool hasPartsInFlight(const ChannelHandlerContext& ctx) { return PartsInFlight::latestOf(ctx) != nullptr; }

void writeParts(const ChannelHandler& encoder, ChannelHandlerContext& ctx, MessageList& parts,
                const ChannelPromise& promise) {
  if (parts.size() == 1 && !hasPartsInFlight(ctx)) [[likely]] {
    ctx.write(parts.slots().takeFirst(), promise);
  } else {
    writeSeveral(encoder, ctx, parts, promise);
  }
}

}  // namespace netty::internal
