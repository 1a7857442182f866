#include "netty_cpp/transport/channel.h"

#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/channel_shutdown_events.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal_logger.h"

namespace netty {
namespace {

constexpr InternalLogger kLogger("netty.ChannelPipeline");

}  // namespace

Channel::~Channel() = default;

EventExecutor& Channel::executor() const {
  if (EventExecutor* loop = executorOrNull()) return *loop;
  throw IllegalStateException("the channel is not registered with an event loop");
}

EventLoop& Channel::eventLoop() const { return *executor().as<EventLoop>(); }

void Channel::drain() {
  // The handlers of a channel without a loop have not been added yet, and hear of it when they are.
  if (!draining_.exchange(true) && executorOrNull() != nullptr) pipeline_.fireUserEventTriggered(ChannelDrainEvent());
}

int64_t Channel::bytesBeforeUnwritable() const {
  const ChannelOutboundBuffer* buffer = unsafe_->outboundBuffer();
  return buffer != nullptr ? buffer->bytesBeforeUnwritable() : 0;
}

int64_t Channel::bytesBeforeWritable() const {
  const ChannelOutboundBuffer* buffer = unsafe_->outboundBuffer();
  return buffer != nullptr ? buffer->bytesBeforeWritable() : INT64_MAX;
}

std::string Channel::toString() const {
  if (const SocketAddress remote = remoteAddress()) {
    return fmt::format("[id: 0x{}, L:{} {} R:{}]", id_, localAddress(), isActive() ? '-' : '!', remote);
  }
  const SocketAddress local = localAddress();
  return local ? fmt::format("[id: 0x{}, L:{}]", id_, local) : fmt::format("[id: 0x{}]", id_);
}

void Channel::onUnhandledInboundMessage(Message msg) {
  if (!kLogger.isEnabled(InternalLogLevel::kDebug)) return;
  kLogger.debug("No handler of {} took a {}, so it is dropped. The handlers are {}", *this,
                internal::typeName(msg.type()), pipeline_);
}

void Channel::onUnhandledInboundException(const Throwable& cause) {
  // Any peer can end its connection, so that must not be a way to flood the log.
  kLogger.log(internal::isConnectionEnd(cause) ? InternalLogLevel::kDebug : InternalLogLevel::kWarn,
              "No exceptionCaught() of {} handled {}", *this, cause);
}

}  // namespace netty
