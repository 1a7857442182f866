// The outbound operations that a Channel, its pipeline and each context share. On a context they start at the handler
// before it; on the other two, at the last handler.
//
// Any thread may call them: off the loop they are queued, in order. They throw only for misuse: a null message, a
// promise that is complete or belongs to another channel, or a channel that was never registered.
#pragma once

#include <utility>

#include "netty_cpp/transport/channel_future.h"
#include "netty_cpp/transport/channel_progressive_promise.h"
#include "netty_cpp/transport/message.h"
#include "netty_cpp/util/socket_address.h"
#include "netty_cpp/util/throwable.h"

namespace netty {
namespace internal {

struct WriteEvent;
struct WriteAndFlushEvent;

}  // namespace internal

// Self provides origin(), the context that operations start from.
template <class Self>
class ChannelOutboundInvoker {
 public:
  ChannelFuture bind(const SocketAddress& localAddress) { return bind(localAddress, newPromise()); }
  ChannelFuture connect(const SocketAddress& remoteAddress, const SocketAddress& localAddress = {}) {
    return connect(remoteAddress, localAddress, newPromise());
  }
  // Closes the channel, unless its transport can connect again.
  ChannelFuture disconnect() { return disconnect(newPromise()); }
  // Fails the writes that are still queued. To send them first, close in a listener of the last one.
  ChannelFuture close() { return close(newPromise()); }
  ChannelFuture deregister() { return deregister(newPromise()); }
  // Queues the message until flush(). A buffer's bytes may be taken at once or later: do not change them afterwards.
  ChannelFuture write(Message&& msg) { return start().template startWrite<internal::WriteEvent>(std::move(msg)); }
  ChannelFuture writeAndFlush(Message&& msg) {
    return start().template startWrite<internal::WriteAndFlushEvent>(std::move(msg));
  }

  // The same with the caller's promise, which they return. It is taken by value so that it outlasts whatever the
  // operation's callbacks do to the original.
  ChannelPromise bind(const SocketAddress& localAddress, ChannelPromise promise) {
    start().startBind(localAddress, promise);
    return promise;
  }
  ChannelPromise connect(const SocketAddress& remoteAddress, ChannelPromise promise) {
    return connect(remoteAddress, {}, std::move(promise));
  }
  ChannelPromise connect(const SocketAddress& remoteAddress, const SocketAddress& localAddress,
                         ChannelPromise promise) {
    start().startConnect(remoteAddress, localAddress, promise);
    return promise;
  }
  ChannelPromise disconnect(ChannelPromise promise) {
    start().startDisconnect(promise);
    return promise;
  }
  ChannelPromise close(ChannelPromise promise) {
    start().startClose(promise);
    return promise;
  }
  ChannelPromise deregister(ChannelPromise promise) {
    start().startDeregister(promise);
    return promise;
  }
  ChannelPromise write(Message&& msg, ChannelPromise promise) {
    start().template startWrite<internal::WriteEvent>(std::move(msg), promise);
    return promise;
  }
  ChannelPromise writeAndFlush(Message&& msg, ChannelPromise promise) {
    start().template startWrite<internal::WriteAndFlushEvent>(std::move(msg), promise);
    return promise;
  }

  // Asks for one more round of channelRead() events. Needed only when autoRead is off.
  Self& read() {
    start().startRead();
    return static_cast<Self&>(*this);
  }
  Self& flush() {
    start().startFlush();
    return static_cast<Self&>(*this);
  }

  ChannelPromise newPromise() { return start().makePromise(false); }
  ChannelProgressivePromise newProgressivePromise() { return start().makeProgressivePromise(); }
  // For writes only. It never completes and takes no listeners; a failure goes to exceptionCaught().
  ChannelPromise voidPromise() { return start().makePromise(true); }
  ChannelFuture newSucceededFuture() { return newPromise().setSuccess(); }
  ChannelFuture newFailedFuture(const Throwable& cause) { return newPromise().setFailure(cause); }

 protected:
  ChannelOutboundInvoker() = default;

 private:
  auto& start() { return static_cast<Self*>(this)->origin(); }
};

}  // namespace netty
