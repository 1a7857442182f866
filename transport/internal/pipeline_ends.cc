// The head and the tail of a pipeline, and the events that enter at the head.
#include "netty_cpp/transport/internal/pipeline_ends.h"

#include "netty_cpp/transport/internal/dispatcher.h"
#include "netty_cpp/transport/transport_steps.h"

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
    PipelineControl::runPendingCallbacks(ctx.pipeline());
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
    if (isClosed) PipelineControl::tearDown(ctx.pipeline());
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
  [[gnu::noinline]] static ChannelPipeline& fire(ChannelHandlerContext& head, Args&&... args) {
    if (head.channel().unsafe().isOnLoopThread()) [[likely]] {
      Dispatcher::invoke<Event>(head, std::forward<Args>(args)...);
    } else {
      Dispatcher::deliver<Event>(head, std::forward<Args>(args)...);
    }
    return head.channel().pipeline();
  }

  // The same for the two events of every read, when already on the loop: `callback` stands for the virtual call.
  template <class Callback>
  [[gnu::always_inline]] static ChannelPipeline& fireDirectly(ChannelHandlerContext& head, Callback callback) {
    try {
      callback(head);
    } catch (...) {
      reportToHandler(head, Throwable::current());
    }
    return head.channel().pipeline();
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
    ctx.channel().unsafe().steps().onUnhandledInboundMessage(std::move(msg));
  }
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
    ctx.channel().unsafe().steps().onUnhandledInboundException(cause);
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
  return HeadHandler::fire<internal::RegisteredEvent>(head_);
}

ChannelPipeline& ChannelPipeline::fireChannelUnregistered() {
  return HeadHandler::fire<internal::UnregisteredEvent>(head_);
}

ChannelPipeline& ChannelPipeline::fireChannelActive() { return HeadHandler::fire<internal::ActiveEvent>(head_); }

ChannelPipeline& ChannelPipeline::fireChannelInactive() { return HeadHandler::fire<internal::InactiveEvent>(head_); }

[[gnu::hot]] ChannelPipeline& ChannelPipeline::fireChannelRead(Message&& msg) {
  if (!msg) internal::throwNullMessage();
  if (!channel().unsafe().isOnLoopThread()) [[unlikely]]
    return HeadHandler::fire<internal::ReadEvent>(head_, Message(std::move(msg)));
  return HeadHandler::fireDirectly(
      head_, [&](Context& head) { internal::Dispatcher::propagate<internal::ReadEvent>(head, std::move(msg)); });
}

[[gnu::hot]] ChannelPipeline& ChannelPipeline::fireChannelReadComplete() {
  if (!channel().unsafe().isOnLoopThread()) [[unlikely]]
    return HeadHandler::fire<internal::ReadCompleteEvent>(head_);
  return HeadHandler::fireDirectly(head_, [](Context& head) { HeadHandler::completeRead(head); });
}

ChannelPipeline& ChannelPipeline::fireUserEventTriggered(Message event) {
  if (!event) throw NullPointerException("the event is null: default-made or moved from");
  if (event.is<ChannelDrainEvent>()) channel().unsafe().markFirst(Channel::Unsafe::kDraining);
  return HeadHandler::fire<internal::UserEvent>(head_, std::move(event));
}

ChannelPipeline& ChannelPipeline::fireChannelWritabilityChanged() {
  return HeadHandler::fire<internal::WritabilityEvent>(head_);
}

ChannelPipeline& ChannelPipeline::fireExceptionCaught(const Throwable& cause) {
  if (!cause) throw NullPointerException("the cause is null");
  return HeadHandler::fire<internal::ExceptionEvent>(head_, cause);
}

}  // namespace netty
