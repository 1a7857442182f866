// TransportSteps, what a transport does for each operation of a channel. A subclass of AbstractChannel overrides the
// steps. The channel's Unsafe puts them in order, completes the promises and fires the events.
//
// The steps run on the channel's loop, or on the one thread that closes a channel which has no loop. What a step throws
// fails the operation.
#pragma once

#include "netty_cpp/concurrent/runnable.h"
#include "netty_cpp/transport/channel_outbound_buffer.h"
#include "netty_cpp/transport/message.h"
#include "netty_cpp/util/socket_address.h"
#include "netty_cpp/util/throwable.h"

namespace netty {

class EventLoop;

class TransportSteps {
 public:
  // Any thread may call this one.
  virtual bool isCompatible(EventLoop& loop) const = 0;
  virtual void doRegister() {}
  virtual void doDeregister() {}

  virtual void doBind(const SocketAddress& localAddress) = 0;
  // True if connected at once. Otherwise the transport calls unsafe().finishConnect() when it knows the outcome.
  virtual bool doConnect(const SocketAddress& remoteAddress, const SocketAddress& localAddress) = 0;
  // Readies the channel for another doConnect() after one has failed or timed out. False if that is not possible.
  virtual bool doResetConnect() { return false; }
  virtual void doDisconnect() {}

  // Called just before doClose(). Returns the part of closing that may block, if any. That part runs on another thread,
  // and the close futures wait for it.
  virtual AnyRunnable prepareToClose() { return {}; }
  // Must tolerate a second call. Afterwards isOpen() and isActive() must be false.
  virtual void doClose() = 0;
  virtual void doShutdownOutput() = 0;

  // A read was asked for, and no pause is held. The transport goes on reading for as long as isAutoReading() is true.
  virtual void doBeginRead() = 0;
  // autoRead was turned off, or a pause began. Returns whether a read that was asked for had not been answered yet.
  virtual bool doClearReadPending() { return false; }

  // Sees each message before it is queued, but for small buffers that a byte stream merges. Converts the message, or
  // throws if the transport cannot write it.
  virtual void filterOutboundMessage(Message& msg) {}
  // Writes and removes the flushed messages, as far as it can. Returns an I/O error rather than throwing it. Removing
  // a message runs listeners, which may write, flush or close.
  virtual Throwable doWrite(ChannelOutboundBuffer& in) = 0;
  // Called before a close, a shutdown of the output or a deregistration. A transport whose doWrite() only starts a
  // write must now do what a synchronous transport would have done at each flush.
  virtual void doFinishWrites() {}

  // These get what no handler took.
  virtual void onUnhandledInboundMessage(Message msg) = 0;
  virtual void onUnhandledInboundException(const Throwable& cause) = 0;
  // The channel has ended, and its last handler has been removed.
  virtual void onPipelineTornDown() = 0;

 protected:
  ~TransportSteps() = default;
};

}  // namespace netty
