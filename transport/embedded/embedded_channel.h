// EmbeddedChannel, for testing handlers without a socket or a thread.
//
//   EmbeddedChannel channel(make<MyDecoder>());
//   channel.writeInbound(Unpooled::copiedBuffer("ping\n"));
//   EXPECT_EQ(channel.readInbound<std::string>(), "ping");
//
// Ownership: it lives on the stack, as a facade over the counted channel() that handlers see. Its destructor closes
// that channel, which stays valid for whoever kept it.
// Threads: one at a time. Tasks and due timers run as the outermost operation returns, or in runPendingTasks().
#pragma once

#include <concepts>
#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include "netty_cpp/transport/embedded/internal/embedded_transport.h"

namespace netty {

class EmbeddedChannel {
  using Operation = internal::EmbeddedEventLoop::Operation;

 public:
  template <internal::HandlerArgument... Handlers>
  explicit EmbeddedChannel(Handlers&&... handlers)
      : EmbeddedChannel(true, false, std::forward<Handlers>(handlers)...) {}
  // Without `registerNow`, call registerChannel() later. With `hasDisconnect`, disconnect() is not a close().
  template <internal::HandlerArgument... Handlers>
  EmbeddedChannel(std::same_as<bool> auto registerNow, std::same_as<bool> auto hasDisconnect, Handlers&&... handlers)
      : channel_(make<internal::EmbeddedTransport>(hasDisconnect)) {
    setUp(registerNow, {std::forward<Handlers>(handlers)...});
  }
  template <class... Args>
    requires(internal::RawHandler<Args> || ...)
  explicit EmbeddedChannel(Args&&...) {
    internal::refuseRawHandler<void, Args...>();
  }
  EmbeddedChannel(const EmbeddedChannel&) = delete;
  ~EmbeddedChannel();

  void registerChannel();

  // Fires each message and then one channelReadComplete(), and calls checkException(). True if there is something for
  // readInbound().
  template <std::convertible_to<Message>... Messages>
  bool writeInbound(Messages&&... messages) {
    return writeAllInbound(listOf(std::forward<Messages>(messages)...));
  }
  // Writes each message, flushes, and throws the first failure. True if there is something for readOutbound().
  template <std::convertible_to<Message>... Messages>
  bool writeOutbound(Messages&&... messages) {
    return writeAllOutbound(listOf(std::forward<Messages>(messages)...));
  }
  // The same in steps. A failure goes to the future, where there is one.
  ChannelFuture writeOneInbound(Message msg);
  ChannelFuture writeOneOutbound(Message msg);
  EmbeddedChannel& flushInbound();
  EmbeddedChannel& flushOutbound();

  // The next message that reached the end of the pipeline: a Ref<T> or std::optional<T>, empty if there is none. If it
  // is not a T, these throw ClassCastException and leave it queued.
  template <class T = Message>
  MaybeTaken<T> readInbound() {
    return poll<T>(inboundMessages());
  }
  template <class T = Message>
  MaybeTaken<T> readOutbound() {
    return poll<T>(outboundMessages());
  }
  std::deque<Message>& inboundMessages() { return channel_->inbound(); }
  std::deque<Message>& outboundMessages() { return channel_->outbound(); }
  // These drop the queued messages, and are true if there were any.
  bool releaseInbound();
  bool releaseOutbound();

  // Closes the channel and calls checkException(). True if a message is left to read.
  bool finish();
  bool finishAndReleaseAll();
  // Throws the exception that reached the end of the pipeline, if any, and forgets it.
  void checkException();

  void runPendingTasks() { channel_->loop().runTasks(); }
  // Runs only the timers that are due, and says how long it is until the next.
  std::optional<Duration> runScheduledPendingTasks() { return channel_->loop().runScheduledTasks(); }
  bool hasPendingTasks() const { return channel_->loop().hasPendingTasks(); }
  // The clock runs in real time until it is frozen. Moving it runs nothing.
  void advanceTimeBy(Duration duration) { channel_->loop().advanceTimeBy(duration); }
  void freezeTime() { channel_->loop().freezeTime(); }
  void unfreezeTime() { channel_->loop().unfreezeTime(); }

  // The rest is Channel's.
  Channel& channel() const { return *channel_; }
  operator Channel&() const { return *channel_; }
  ChannelId id() const { return channel_->id(); }
  ChannelPipeline& pipeline() const { return channel_->pipeline(); }
  ChannelConfig& config() const { return channel_->config(); }
  ByteBufAllocator& alloc() const { return channel_->alloc(); }
  EventLoop& eventLoop() const { return channel_->eventLoop(); }
  bool isOpen() const { return channel_->isOpen(); }
  bool isActive() const { return channel_->isActive(); }
  bool isRegistered() const { return channel_->isRegistered(); }
  bool isWritable() const { return channel_->isWritable(); }
  int64_t bytesBeforeUnwritable() const { return channel_->bytesBeforeUnwritable(); }
  int64_t bytesBeforeWritable() const { return channel_->bytesBeforeWritable(); }
  ChannelMetadata metadata() const { return channel().metadata(); }
  Ref<Channel> parent() const { return channel().parent(); }
  SocketAddress localAddress() const { return channel().localAddress(); }
  SocketAddress remoteAddress() const { return channel().remoteAddress(); }
  Channel::Unsafe& unsafe() const { return channel().unsafe(); }
  std::string toString() const { return channel().toString(); }
  template <class Key>
  bool setOption(const Key& option, typename Key::Argument value) const {
    return channel_->setOption(option, std::move(value));
  }
  template <class T>
  std::optional<T> getOption(const ChannelOptionKey<T>& option) const {
    return channel_->getOption(option);
  }
  template <class T>
  bool hasAttr(AttributeKey<T> key) const {
    return channel_->hasAttr(key);
  }
  template <class T>
  Attribute<T> attr(AttributeKey<T> key) const {
    return channel_->attr(key);
  }
  ChannelFuture closeFuture() const { return channel_->closeFuture(); }
  ChannelPromise newPromise() const { return channel_->newPromise(); }
  ChannelProgressivePromise newProgressivePromise() const { return channel_->newProgressivePromise(); }
  ChannelFuture newSucceededFuture() const { return channel_->newSucceededFuture(); }
  ChannelFuture newFailedFuture(const Throwable& cause) const { return channel_->newFailedFuture(cause); }
  ChannelPromise voidPromise() const { return channel_->voidPromise(); }

  ChannelFuture bind(const SocketAddress& localAddress);
  ChannelFuture connect(const SocketAddress& remoteAddress, const SocketAddress& localAddress = {});
  ChannelFuture write(Message msg);
  ChannelFuture write(Message msg, const ChannelPromise& promise);
  ChannelFuture writeAndFlush(Message msg);
  ChannelFuture writeAndFlush(Message msg, const ChannelPromise& promise);
  EmbeddedChannel& flush();
  EmbeddedChannel& read();
  ChannelFuture deregister();
  ChannelFuture disconnect();
  // Also cancels the timers.
  ChannelFuture close() { return close(newPromise()); }
  ChannelFuture close(const ChannelPromise& promise);

 private:
  template <class... Messages>
  static std::vector<Message> listOf(Messages&&... messages) {
    std::vector<Message> list;
    (list.emplace_back(std::forward<Messages>(messages)), ...);
    return list;
  }
  template <class T>
  static MaybeTaken<T> poll(std::deque<Message>& queue) {
    if (queue.empty()) return {};
    MaybeTaken<T> value = queue.front().take<T>();
    queue.pop_front();
    return value;
  }

  void setUp(bool registerNow, std::vector<Ref<ChannelHandler>> handlers);
  bool writeAllInbound(std::vector<Message> messages);
  bool writeAllOutbound(std::vector<Message> messages);
  bool checkOpen();
  ChannelFuture takeExceptionAsFuture();

  const Ref<internal::EmbeddedTransport> channel_;
};

}  // namespace netty
