// AbstractChannel, the base of every transport's channels. A subclass supplies the do*() steps; AbstractUnsafe puts
// them in order, completes the promises and fires the events.
//
// The steps run on the loop, or on the one thread that closes a channel which has none. What they throw fails the
// operation.
#pragma once

#include "netty_cpp/concurrent/runnable.h"
#include "netty_cpp/transport/channel.h"

namespace netty {

class AbstractChannel : public virtual Channel {
 public:
  Ref<Channel> parent() const override { return parent_; }
  SocketAddress localAddress() const override;
  SocketAddress remoteAddress() const override;

 protected:
  // Whether the boundaries between writes mean nothing, so that small ones may be copied together.
  enum class Framing : uint8_t { kMessages, kByteStream };

  explicit AbstractChannel(Ref<Channel> parent = nullptr, Framing framing = Framing::kMessages);

  void setAddresses(SocketAddress local, SocketAddress remote);

  virtual bool isCompatible(EventLoop& loop) const = 0;
  virtual void doRegister() {}
  virtual void doDeregister() {}
  virtual void doBind(const SocketAddress& localAddress) = 0;
  // True if connected at once. Otherwise the transport calls unsafe().finishConnect() when it knows the outcome.
  virtual bool doConnect(const SocketAddress& remoteAddress, const SocketAddress& localAddress);
  // Readies the channel for another doConnect() after one has failed or timed out. False if it cannot be.
  virtual bool doResetConnect() { return false; }
  virtual void doDisconnect() {}

  // Called just before doClose(). Returns the part of closing that may block, if any. That runs on another thread, and
  // the close futures wait for it.
  virtual AnyRunnable prepareToClose() { return {}; }
  // Must tolerate a second call. Afterwards isOpen() and isActive() must be false.
  virtual void doClose() = 0;
  // The default closes the channel.
  virtual void doShutdownOutput();

  // A read was asked for, and no pause is held. The transport goes on reading for as long as isAutoReading() is true.
  virtual void doBeginRead() = 0;
  // autoRead was turned off, or a pause began. Returns whether a read that was asked for had not been answered yet.
  virtual bool doClearReadPending() { return false; }
  // Pauses reading for a while. For a listener whose accept() has failed for a reason that would come straight back.
  void pauseReadingFor(Duration delay);

  // Sees each message before it is queued, but for small buffers that a byte stream merges. Converts it, or throws if
  // the transport cannot write it.
  virtual void filterOutboundMessage(Message& msg) {}
  // Writes and removes the flushed messages, as far as it can. Returns an I/O error rather than throwing it. Removing
  // a message runs listeners, which may write, flush or close.
  virtual Throwable doWrite(ChannelOutboundBuffer& in) = 0;
  // Called before a close, a shutdown of the output or a deregistration, for a transport whose doWrite() only starts a
  // write. It must then do what a synchronous one would have done at each flush.
  virtual void doFinishWrites() {}

 private:
  friend class AbstractUnsafe;

  void deallocate() noexcept override;

  const Ref<Channel> parent_;
  AbstractUnsafe abstractUnsafe_;
  SocketAddress localAddress_;
  SocketAddress remoteAddress_;
};

namespace internal {

// For a reactor that will serve this channel next. It may be null.
inline void prefetchChannel(const AbstractChannel* channel) {
  constexpr size_t kChannelBytes = 704;  // About a socket channel, with its pipeline's ends and its configuration.
  constexpr size_t kCacheLineBytes = 64;
  if (channel == nullptr) return;
  for (size_t offset = 0; offset < kChannelBytes; offset += kCacheLineBytes) {
    __builtin_prefetch(reinterpret_cast<const std::byte*>(channel) + offset);
  }
}

}  // namespace internal
}  // namespace netty
