// The head and the tail of a pipeline, and the events that enter at the head.
#include "netty_cpp/transport/internal/pipeline_ends.h"

#include "netty_cpp/transport/internal/dispatcher.h"

namespace netty {
namespace internal {

class HeadHandler final : public ChannelHandler {
 public:
  void bind(ChannelHandlerContext& ctx, const SocketAddress& localAddress, const ChannelPromise& promise) override {
    ctx.channel().unsafe().bind(localAddress, promise);
  }
  void connect(ChannelHandlerContext& ctx, const SocketAddress& remoteAddress, const SocketAddress& localAddress,
               const ChannelPromise& promise) override {
    ctx.channel().unsafe().connect(remoteAddress, localAddress, promise);
  }
  void disconnect(ChannelHandlerContext& ctx, const ChannelPromise& promise) override {
    ctx.channel().unsafe().disconnect(promise);
  }
  void close(ChannelHandlerContext& ctx, const ChannelPromise& promise) override {
    ctx.channel().unsafe().close(promise);
  }
  void deregister(ChannelHandlerContext& ctx, const ChannelPromise& promise) override {
    ctx.channel().unsafe().deregister(promise);
  }
  // For read(), write() and flush(), see pipeline_events.h.

  void channelRegistered(ChannelHandlerContext& ctx) override {
    ctx.pipeline().runPendingCallbacks();
    ctx.fireChannelRegistered();
  }

  void channelUnregistered(ChannelHandlerContext& ctx) override {
    // A close from inside the event starts its own teardown, after channelInactive.
    const bool isClosed = !ctx.channel().isOpen();
    try {
      ctx.fireChannelUnregistered();
    } catch (const RejectedExecutionException&) {
      // The first handler's executor has ended. The teardown must happen all the same.
      ctx.fireExceptionCaught(Throwable::current());
    }
    if (isClosed) ctx.pipeline().tearDown();
  }

  void channelActive(ChannelHandlerContext& ctx) override {
    ctx.fireChannelActive();
    readIfAutoRead(ctx.channel());
  }

  void channelReadComplete(ChannelHandlerContext& ctx) override { completeRead(ctx); }
  [[gnu::always_inline]] static void completeRead(ChannelHandlerContext& ctx) {
    Dispatcher::propagate<ReadCompleteEvent>(ctx);
    readIfAutoRead(ctx.channel());
  }

  // Hands an event to this handler, on the loop.
  template <class Event, class... Args>
  [[gnu::noinline]] static ChannelPipeline& fire(ChannelPipeline& pipeline, Args&&... args) {
    if (pipeline.channel().isOnLoopThread()) [[likely]] {
      Dispatcher::invoke<Event>(pipeline.head_, std::forward<Args>(args)...);
    } else {
      Dispatcher::deliver<Event>(pipeline.head_, std::forward<Args>(args)...);
    }
    return pipeline;
  }

  // The same for the two events of every read, when already on the loop: `callback` stands for the virtual call.
  template <class Callback>
  [[gnu::always_inline]] static ChannelPipeline& fireDirectly(ChannelPipeline& pipeline, Callback callback) {
    try {
      callback(pipeline.head_);
    } catch (...) {
      reportToHandler(pipeline.head_, Throwable::current());
    }
    return pipeline;
  }

 private:
  static void readIfAutoRead(Channel& channel) {
    if (channel.config().isAutoRead()) channel.read();
  }
};

class TailHandler final : public ChannelHandler {
 public:
  void channelRegistered(ChannelHandlerContext&) override {}
  void channelUnregistered(ChannelHandlerContext&) override {}
  void channelActive(ChannelHandlerContext&) override {}
  void channelInactive(ChannelHandlerContext&) override {}
  void channelReadComplete(ChannelHandlerContext&) override {}
  void channelWritabilityChanged(ChannelHandlerContext&) override {}
  void userEventTriggered(ChannelHandlerContext&, Message) override {}
  void channelRead(ChannelHandlerContext& ctx, Message msg) override {
    ctx.channel().onUnhandledInboundMessage(std::move(msg));
  }
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
    ctx.channel().onUnhandledInboundException(cause);
  }
};

ChannelHandler& headHandler() {
  static ChannelHandler* const handler = make<HeadHandler>().detach();
  return *handler;
}

ChannelHandler& tailHandler() {
  static ChannelHandler* const handler = make<TailHandler>().detach();
  return *handler;
}

}  // namespace internal

using internal::HeadHandler;

ChannelPipeline& ChannelPipeline::fireChannelRegistered() {
  return HeadHandler::fire<internal::RegisteredEvent>(*this);
}

ChannelPipeline& ChannelPipeline::fireChannelUnregistered() {
  return HeadHandler::fire<internal::UnregisteredEvent>(*this);
}

ChannelPipeline& ChannelPipeline::fireChannelActive() { return HeadHandler::fire<internal::ActiveEvent>(*this); }

ChannelPipeline& ChannelPipeline::fireChannelInactive() { return HeadHandler::fire<internal::InactiveEvent>(*this); }

[[gnu::hot]] ChannelPipeline& ChannelPipeline::fireChannelRead(Message&& msg) {
  if (!msg) internal::throwNullMessage();
  if (!channel().isOnLoopThread()) [[unlikely]]
    return HeadHandler::fire<internal::ReadEvent>(*this, Message(std::move(msg)));
  return HeadHandler::fireDirectly(
      *this, [&](Context& head) { internal::Dispatcher::propagate<internal::ReadEvent>(head, std::move(msg)); });
}

[[gnu::hot]] ChannelPipeline& ChannelPipeline::fireChannelReadComplete() {
  if (!channel().isOnLoopThread()) [[unlikely]]
    return HeadHandler::fire<internal::ReadCompleteEvent>(*this);
  return HeadHandler::fireDirectly(*this, [](Context& head) { HeadHandler::completeRead(head); });
}

ChannelPipeline& ChannelPipeline::fireUserEventTriggered(Message event) {
  if (!event) throw NullPointerException("the event is null: default-made or moved from");
  if (event.is<ChannelDrainEvent>()) channel().draining_ = true;
  return HeadHandler::fire<internal::UserEvent>(*this, std::move(event));
}

ChannelPipeline& ChannelPipeline::fireChannelWritabilityChanged() {
  return HeadHandler::fire<internal::WritabilityEvent>(*this);
}

ChannelPipeline& ChannelPipeline::fireExceptionCaught(const Throwable& cause) {
  if (!cause) throw NullPointerException("the cause is null");
  return HeadHandler::fire<internal::ExceptionEvent>(*this, cause);
}

}  // namespace netty
