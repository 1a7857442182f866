#include "netty_cpp/transport/embedded/embedded_channel.h"

#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/channel_initializer.h"
#include "netty_cpp/util/internal_logger.h"

namespace netty {

void EmbeddedChannel::setUp(bool registerNow, std::vector<Ref<ChannelHandler>> handlers) {
  pipeline().addLast(makeInitializer([handlers = std::move(handlers)](Channel& ch) {
    for (const Ref<ChannelHandler>& handler : handlers) ch.pipeline().addLast(handler);
  }));
  if (registerNow) registerChannel();
}

EmbeddedChannel::~EmbeddedChannel() {
  static constexpr InternalLogger kLogger("netty.EmbeddedChannel");
  const internal::DispatchScope scope;
  runPendingTasks();
  channel_->unsafe().closeForcibly(voidPromise());
  channel_->loop().end();
  // A message may hold the channel.
  releaseInbound();
  releaseOutbound();
  if (const Throwable cause = channel_->takeException()) kLogger.warn("No checkException() came to report {}", cause);
}

void EmbeddedChannel::registerChannel() {
  const Operation operation(channel_->loop());
  channel_->loop().registerChannel(*channel_).sync();
}

// Records an exception if the channel is closed.
bool EmbeddedChannel::checkOpen() {
  if (!isOpen()) channel_->recordException(ClosedChannelException("the channel is closed"));
  return isOpen();
}

void EmbeddedChannel::checkException() {
  if (const Throwable cause = channel_->takeException()) cause.rethrow();
}

ChannelFuture EmbeddedChannel::takeExceptionAsFuture() {
  const Throwable cause = channel_->takeException();
  return cause ? channel_->newFailedFuture(cause) : channel_->newSucceededFuture();
}

bool EmbeddedChannel::writeAllInbound(std::vector<Message> messages) {
  if (!checkOpen()) checkException();
  if (!messages.empty()) {
    const Operation operation(channel_->loop());
    for (Message& msg : messages) pipeline().fireChannelRead(std::move(msg));
    if (isOpen()) {
      pipeline().fireChannelReadComplete();
      runPendingTasks();
    }
    checkException();
  }
  return !inboundMessages().empty();
}

bool EmbeddedChannel::writeAllOutbound(std::vector<Message> messages) {
  if (!checkOpen()) checkException();
  if (messages.empty()) return !outboundMessages().empty();
  {
    const Operation operation(channel_->loop());
    std::vector<ChannelFuture> futures;
    futures.reserve(messages.size());
    for (Message& msg : messages) futures.push_back(channel_->write(std::move(msg)));
    runPendingTasks();  // The pending tasks may hold writes.
    flush();
    for (const ChannelFuture& future : futures) {
      future.addListener([channel = channel_.get()](const ChannelFuture& done) {
        if (!done.isSuccess()) channel->recordException(done.cause());
      });
    }
  }
  checkException();
  return !outboundMessages().empty();
}

ChannelFuture EmbeddedChannel::writeOneInbound(Message msg) {
  if (checkOpen()) {
    const Operation operation(channel_->loop());
    pipeline().fireChannelRead(std::move(msg));
  }
  return takeExceptionAsFuture();
}

ChannelFuture EmbeddedChannel::writeOneOutbound(Message msg) {
  return checkOpen() ? write(std::move(msg)) : takeExceptionAsFuture();
}

EmbeddedChannel& EmbeddedChannel::flushInbound() {
  if (checkOpen()) {
    const Operation operation(channel_->loop());
    pipeline().fireChannelReadComplete();
  }
  checkException();
  return *this;
}

EmbeddedChannel& EmbeddedChannel::flushOutbound() {
  if (checkOpen()) {
    runPendingTasks();  // The pending tasks may hold writes.
    flush();
  }
  checkException();
  return *this;
}

bool EmbeddedChannel::releaseInbound() { return !std::exchange(inboundMessages(), {}).empty(); }

bool EmbeddedChannel::releaseOutbound() { return !std::exchange(outboundMessages(), {}).empty(); }

bool EmbeddedChannel::finish() {
  close();
  checkException();
  return !inboundMessages().empty() || !outboundMessages().empty();
}

bool EmbeddedChannel::finishAndReleaseAll() {
  close();
  const bool hadInbound = releaseInbound();
  const bool hadOutbound = releaseOutbound();
  checkException();
  return hadInbound || hadOutbound;
}

ChannelFuture EmbeddedChannel::bind(const SocketAddress& localAddress) {
  const Operation operation(channel_->loop());
  return channel_->bind(localAddress);
}

ChannelFuture EmbeddedChannel::connect(const SocketAddress& remoteAddress, const SocketAddress& localAddress) {
  const Operation operation(channel_->loop());
  return channel_->connect(remoteAddress, localAddress);
}

ChannelFuture EmbeddedChannel::write(Message msg) { return write(std::move(msg), newPromise()); }

ChannelFuture EmbeddedChannel::write(Message msg, const ChannelPromise& promise) {
  const Operation operation(channel_->loop());
  return channel_->write(std::move(msg), promise);
}

ChannelFuture EmbeddedChannel::writeAndFlush(Message msg) { return writeAndFlush(std::move(msg), newPromise()); }

ChannelFuture EmbeddedChannel::writeAndFlush(Message msg, const ChannelPromise& promise) {
  const Operation operation(channel_->loop());
  return channel_->writeAndFlush(std::move(msg), promise);
}

EmbeddedChannel& EmbeddedChannel::flush() {
  const Operation operation(channel_->loop());
  channel_->flush();
  return *this;
}

EmbeddedChannel& EmbeddedChannel::read() {
  const Operation operation(channel_->loop());
  channel_->read();
  return *this;
}

ChannelFuture EmbeddedChannel::deregister() {
  const Operation operation(channel_->loop());
  return channel_->deregister();
}

ChannelFuture EmbeddedChannel::disconnect() {
  if (!channel_->metadata().hasDisconnect()) return close();
  const Operation operation(channel_->loop());
  return channel_->disconnect();
}

ChannelFuture EmbeddedChannel::close(const ChannelPromise& promise) {
  const Operation operation(channel_->loop());
  runPendingTasks();
  channel_->loop().cancelTimersAfterOperation();
  return channel_->close(promise);
}

}  // namespace netty
