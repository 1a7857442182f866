// AsyncChannel<In> makes the end of a pipeline a stream of `In` for a Task on the channel's loop.
//
//   Task<> echo(AsyncChannel<std::string> ch) {
//     while (auto line = co_await ch.read()) co_await ch.write(*line + "\n");
//   }
//   spawn(channel.eventLoop(), echo(AsyncChannel<std::string>(channel)));  // In the initializer.
//
// It turns half-closure on. With autoRead off, the channel reads only while read() waits. Messages of other types pass
// on.
// Ownership: it is move-only, and must outlive the tasks that it gives. Dropping it closes the channel, once what it
// has written is sent, or at once if a wait in write() or close() timed out or was cancelled.
#pragma once

#include <deque>
#include <utility>
#include <variant>

#include "netty_cpp/transport/bootstrap/bootstrap.h"
#include "netty_cpp/transport/channel_duplex_handler.h"
#include "netty_cpp/transport/coroutine/task.h"

namespace netty {
namespace internal {

class AsyncChannelHandler final : public ChannelDuplexHandler {
 public:
  using Filter = bool (*)(const Message& msg);

  static Ref<AsyncChannelHandler> addTo(Channel& channel, Filter accepts);
  static void checkOnLoop(Channel& channel);
  explicit AsyncChannelHandler(Filter accepts) : accepts_(accepts) {}

  // Each of these tasks owns the handler through `self`, since the AsyncChannel may be detached before it ends. The
  // first gives null at the end of the input.
  Task<Message> next(Ref<AsyncChannelHandler> self, Ref<Channel> channel);
  Task<> send(Ref<AsyncChannelHandler> self, Ref<Channel> channel, Message msg);
  Task<> finish(Ref<AsyncChannelHandler> self, Ref<Channel> channel);
  bool isDraining() const { return draining_; }
  void endInputOnDrain();
  void detach(Channel& channel);
  // Any thread.
  void abandon(Channel& channel) noexcept;

  void channelRead(ChannelHandlerContext& ctx, Message msg) override;
  void channelReadComplete(ChannelHandlerContext& ctx) override;
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override;
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override;
  void channelInactive(ChannelHandlerContext& ctx) override;
  void handlerRemoved(ChannelHandlerContext& ctx) override;
  void close(ChannelHandlerContext& ctx, const ChannelPromise& promise) override;

 private:
  enum class Input : uint8_t { kOpen, kEnded, kCut };

  void arrive(ChannelHandlerContext& ctx, std::variant<Message, Throwable> item);
  void endInput(Input how);
  void wakeReader();

  const Filter accepts_;
  std::deque<std::variant<Message, Throwable>> unread_;
  ReadPause pause_;
  ReadPauseOverride discarding_;
  Promise<void> readable_;
  ChannelFuture lastWrite_;
  Input input_ = Input::kOpen;
  bool awaitingWrite_ = false;  // Stays set if that wait throws: the task has given up on the peer.
  bool closedHere_ = false;
  bool draining_ = false;
  bool endsOnDrain_ = false;
  bool abandoned_ = false;
  bool allowedHalfClosure_ = false;  // Before the handler was added.
};

// Starts a connect on the loop of the running task, and gives its future.
ChannelFuture connectOnOwnLoop(const Bootstrap& bootstrap, const SocketAddress& address);

}  // namespace internal

template <class In>
class AsyncChannel {
 public:
  // Adds a handler at the end of the pipeline, so make it before anything is read, or with autoRead off.
  explicit AsyncChannel(Ref<Channel> channel)
      : channel_(std::move(channel)),
        handler_(internal::AsyncChannelHandler::addTo(*channel_, [](const Message& msg) { return msg.is<In>(); })) {}
  // Connects on the loop of the task that awaits it, whatever group the bootstrap has. Nothing is read before the
  // AsyncChannel is in place. Without an address, it takes the bootstrap's.
  static Task<AsyncChannel> connect(Bootstrap bootstrap, SocketAddress address = {}) {
    const ChannelFuture connected = internal::connectOnOwnLoop(bootstrap, address);
    AsyncChannel ch(connected.channel());
    co_await connected;
    co_return ch;
  }
  AsyncChannel(AsyncChannel&&) noexcept = default;
  ~AsyncChannel() {
    if (handler_) handler_->abandon(*channel_);
  }

  Channel& channel() const { return *channel_; }

  // Whether a ChannelDrainEvent has come. That leaves the input alone, since a request may be half read, unless the
  // second has been called. Both are for the loop.
  bool isDraining() const { return handler().isDraining(); }
  void endInputOnDrain() { handler().endInputOnDrain(); }

  // The next message, as a Ref or a std::optional, which is empty once the peer has finished. In their turn it throws
  // what reached exceptionCaught(), and ClosedChannelException if the channel closed first. Reading pauses while 16
  // messages wait. A read that times out loses nothing.
  Task<MaybeTaken<In>> read() {
    Message msg = co_await handler().next(handler_, channel_);
    if (!msg) co_return MaybeTaken<In>();
    co_return MaybeTaken<In>(msg.take<In>());
  }
  // Writes and flushes, and waits only if the channel is then unwritable. It throws the failure of this write, or of
  // the one before if that came later.
  Task<> write(Message msg) { return handler().send(handler_, channel_, std::move(msg)); }
  // Waits until what was written is sent, and closes the channel. Throws if the last write failed.
  Task<> close() { return handler().finish(handler_, channel_); }
  // Takes the AsyncChannel's handler out, and leaves the channel open, as for a pool. Messages that have not been read
  // pass on to later handlers. Half-closure is set back, so the channel closes if the peer has finished and it was off.
  // It is for the loop. Every call but channel() then throws IllegalStateException.
  void detach() {
    const Ref<internal::AsyncChannelHandler> leaving = handler();
    internal::AsyncChannelHandler::checkOnLoop(*channel_);
    // A task that waits in read() goes on inside this call, and may destroy the AsyncChannel.
    handler_.reset();
    leaving->detach(*Ref<Channel>(channel_));
  }

 private:
  internal::AsyncChannelHandler& handler() const {
    if (!handler_) throw IllegalStateException("the AsyncChannel has been detached, or moved from");
    return *handler_;
  }

  Ref<Channel> channel_;
  Ref<internal::AsyncChannelHandler> handler_;
};

}  // namespace netty
