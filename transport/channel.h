// Channel, a connection or a listening socket, with its pipeline, settings and attributes.
//
// Ownership: create one with make<T>(), or let a bootstrap do it. Its loop keeps it alive while it is registered, so
// dropping a Ref never closes a registered channel. An unregistered one closes with its last Ref; the futures of its
// operations, queued writes among them, count as Refs. However it ends, its handlers are removed and then its
// attributes are cleared.
// Threads: any thread may call anything, even after the loop's group is gone.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "netty_cpp/transport/channel_config.h"
#include "netty_cpp/transport/channel_id.h"
#include "netty_cpp/transport/channel_metadata.h"
#include "netty_cpp/transport/channel_pipeline.h"
#include "netty_cpp/transport/event_loop.h"
#include "netty_cpp/transport/internal/channel_unsafe.h"
#include "netty_cpp/transport/read_pause.h"
#include "netty_cpp/util/attribute_map.h"

namespace netty {

// Implementations derive from AbstractChannel; interfaces such as SocketChannel derive from this class virtually.
class Channel : public ReferenceCounted, public AttributeMap, public ChannelOutboundInvoker<Channel> {
 public:
  using Unsafe = internal::ChannelUnsafe;

  ChannelId id() const noexcept { return id_; }
  ChannelPipeline& pipeline() noexcept { return pipeline_; }
  virtual ChannelConfig& config() = 0;
  // Short for those of config().
  template <class Key>
  bool setOption(const Key& option, typename Key::Argument value) {
    return config().setOption(option, std::move(value));
  }
  template <class T>
  std::optional<T> getOption(const ChannelOptionKey<T>& option) {
    return config().getOption(option);
  }
  ByteBufAllocator& alloc() const noexcept { return *unsafe_.allocator().load(std::memory_order_acquire); }
  virtual ChannelMetadata metadata() const { return ChannelMetadata(false); }
  // The server channel that accepted this one, or null.
  virtual Ref<Channel> parent() const = 0;
  // Throws IllegalStateException if the channel has never been registered.
  EventLoop& eventLoop() const;

  virtual bool isOpen() const = 0;
  // Connected or, for a server or datagram channel, bound.
  virtual bool isActive() const = 0;
  bool isRegistered() const noexcept { return unsafe_.isRegistered(); }

  // Null until bound or connected. They remain after the channel has closed.
  virtual SocketAddress localAddress() const = 0;
  virtual SocketAddress remoteAddress() const = 0;

  // Succeeds when the channel has closed. Until then, unlike other futures, it does not count as a Ref to the channel.
  ChannelFuture closeFuture() { return unsafe_.closeFuture(); }

  // Stops reading until the result is released or destroyed. See ReadPause.
  ReadPause pauseReading() { return {unsafe_.readGate(), nullptr}; }
  bool isReadPaused() const noexcept { return unsafe_.isReadPaused(); }
  // Whether autoRead is on and no pause is held.
  bool isAutoReading() { return config().isAutoRead() && !isReadPaused(); }

  // Asks the handlers to finish what is under way, to take on nothing new, and to close. Each gets one
  // ChannelDrainEvent, even one that is added later. The channel is draining from then on.
  void drain();
  bool isDraining() const noexcept { return unsafe_.has(Unsafe::kDraining); }

  // False while too much is queued (see WriteBufferWaterMark), and once the output is closed. Writes are accepted all
  // the same: it is for the writer to pause.
  bool isWritable() const noexcept { return unsafe_.isWritable(); }
  int64_t bytesBeforeUnwritable() const;
  int64_t bytesBeforeWritable() const;

  // Exact only while no other thread takes or drops a Ref.
  int32_t refCnt() const noexcept { return ReferenceCounted::refCnt() + unsafe_.tie().correction(); }

  // The transport's own operations, which bypass the pipeline. Not for handlers.
  Unsafe& unsafe() const noexcept { return unsafe_; }

  // "[id: 0x1c9a44f0, L:127.0.0.1:8007 - R:127.0.0.1:50312]", with "!" for "-" once it is inactive.
  std::string toString() const override;

 protected:
  Channel();
  ~Channel() override;

 private:
  friend class ChannelOutboundInvoker<Channel>;
  friend struct internal::RefAccess;

  void retainRef() const {
    if (!unsafe_.tie().tryCount(1)) internal::RefAccess::retain<ReferenceCounted>(*this);
  }
  void releaseRef() const noexcept {
    if (!unsafe_.tie().tryCount(-1)) internal::RefAccess::release<ReferenceCounted>(*this);
  }
  ChannelHandlerContext& origin() noexcept { return internal::PipelineControl::tail(pipeline_); }

  const ChannelId id_ = ChannelId::newInstance();
  mutable Unsafe unsafe_{*this};
  ChannelPipeline pipeline_{*this};
};

}  // namespace netty
