// ChannelHandler, a stage of a ChannelPipeline. Derive from ChannelInboundHandlerAdapter,
// ChannelOutboundHandlerAdapter or ChannelDuplexHandler, and create it with make<T>().
//
// Ownership: the pipeline owns its handlers. References that a callback is handed are valid for that call; to use the
// handler or the context later, wrap the code in ctx.pin().
// Threads: callbacks run on ctx.executor(), one at a time.
// Re-entrancy: a callback may close the channel and remove any handler, itself too. What it calls may call back into
// it. Errors: what a callback throws fails its promise if it has one, and otherwise goes to exceptionCaught().
#pragma once

#include <atomic>
#include <concepts>
#include <cstdint>
#include <string>
#include <typeinfo>

#include "netty_cpp/transport/channel_future.h"
#include "netty_cpp/transport/message.h"
#include "netty_cpp/util/ref.h"
#include "netty_cpp/util/socket_address.h"
#include "netty_cpp/util/throwable.h"

namespace netty {

class ChannelHandler;
class ChannelHandlerContext;
class ChannelPipeline;

namespace internal {

class WeakHandler;

// One bit for each callback that dispatch can skip.
enum HandlerMask : uint32_t {
  kMaskChannelRegistered = 1 << 0,
  kMaskChannelUnregistered = 1 << 1,
  kMaskChannelActive = 1 << 2,
  kMaskChannelInactive = 1 << 3,
  kMaskChannelRead = 1 << 4,
  kMaskChannelReadComplete = 1 << 5,
  kMaskUserEventTriggered = 1 << 6,
  kMaskChannelWritabilityChanged = 1 << 7,
  kMaskExceptionCaught = 1 << 8,
  kMaskBind = 1 << 9,
  kMaskConnect = 1 << 10,
  kMaskDisconnect = 1 << 11,
  kMaskClose = 1 << 12,
  kMaskDeregister = 1 << 13,
  kMaskRead = 1 << 14,
  kMaskWrite = 1 << 15,
  kMaskFlush = 1 << 16,
  kMaskInbound = kMaskBind - 1,
  kMaskOutbound = (2 * kMaskFlush - 1) & ~kMaskInbound,
  // These are never skipped, and only name a callback.
  kMaskHandlerAdded = 1 << 17,
  kMaskHandlerRemoved = 1 << 18,
};

// What the pipeline knows about a handler's class.
struct HandlerClass {
  static const HandlerClass& describe(uint32_t mask, const std::type_info& type);

  uint32_t mask;
  std::string simpleName;
};

// What pipelines know about one handler. It is part of that handler.
struct HandlerRecord {
  static HandlerRecord& of(ChannelHandler& handler);
  const HandlerClass& handlerClass() const;

  // False if the handler has been added before. `isShared` says whether the handler has another owner than the caller.
  bool markAdded(bool isShared) noexcept;
  WeakHandler* weak() const noexcept { return reinterpret_cast<WeakHandler*>(word_.load() & ~kAdded); }
  // False, with nothing changed, if the handler has one already.
  bool setWeak(WeakHandler& fresh) noexcept;

  const HandlerClass* description = nullptr;  // Null until the handler's constructor has returned.

 private:
  static constexpr uintptr_t kAdded = 1;

  std::atomic<uintptr_t> word_ = 0;  // The address of the WeakHandler, and kAdded.
};

// Matches only a member function that ChannelHandler itself declares.
template <class... Args>
void declaredByChannelHandler(void (ChannelHandler::*)(Args...));

}  // namespace internal

class ChannelHandler : public virtual ReferenceCounted {
 public:
  // Java's @Sharable. Any other handler can be added only once in its life.
  virtual bool isSharable() const { return false; }

  // The first and the last callback that a handler gets. They wait until the channel is registered.
  virtual void handlerAdded(ChannelHandlerContext& ctx) {}
  virtual void handlerRemoved(ChannelHandlerContext& ctx) {}

  // Inbound events. Each passes on to the next handler unless overridden.
  virtual void channelRegistered(ChannelHandlerContext& ctx);
  virtual void channelUnregistered(ChannelHandlerContext& ctx);
  virtual void channelActive(ChannelHandlerContext& ctx);
  virtual void channelInactive(ChannelHandlerContext& ctx);
  virtual void channelRead(ChannelHandlerContext& ctx, Message msg);
  virtual void channelReadComplete(ChannelHandlerContext& ctx);
  virtual void userEventTriggered(ChannelHandlerContext& ctx, Message event);
  virtual void channelWritabilityChanged(ChannelHandlerContext& ctx);
  virtual void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause);

  // Outbound operations. Each passes on to the previous handler unless overridden.
  virtual void bind(ChannelHandlerContext& ctx, const SocketAddress& localAddress, const ChannelPromise& promise);
  virtual void connect(ChannelHandlerContext& ctx, const SocketAddress& remoteAddress,
                       const SocketAddress& localAddress, const ChannelPromise& promise);
  virtual void disconnect(ChannelHandlerContext& ctx, const ChannelPromise& promise);
  virtual void close(ChannelHandlerContext& ctx, const ChannelPromise& promise);
  virtual void deregister(ChannelHandlerContext& ctx, const ChannelPromise& promise);
  virtual void read(ChannelHandlerContext& ctx);
  virtual void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise);
  virtual void flush(ChannelHandlerContext& ctx);

 protected:
  ChannelHandler() = default;
  ChannelHandler(const ChannelHandler&) : ChannelHandler() {}
  ~ChannelHandler() override;

 private:
  friend struct internal::HandlerRecord;

// A name that is private or overloaded in T does not match either, which errs on the side of calling it.
#define NETTY_MASK_IF_OVERRIDDEN(method, bit) \
  (requires { internal::declaredByChannelHandler(&T::method); } ? 0U : uint32_t{internal::bit})

  // Called by make<T>(): finds the callbacks that T overrides, so that dispatch can skip it for the others.
  template <std::derived_from<ChannelHandler> T>
  friend void onMade(T& handler, internal::RefAccess) {
    static const internal::HandlerClass& description = internal::HandlerClass::describe(overridesOf<T>(), typeid(T));
    static_cast<ChannelHandler&>(handler).record_.description = &description;
  }
  template <class T>
  static constexpr uint32_t overridesOf() {
    return NETTY_MASK_IF_OVERRIDDEN(channelRegistered, kMaskChannelRegistered) |
           NETTY_MASK_IF_OVERRIDDEN(channelUnregistered, kMaskChannelUnregistered) |
           NETTY_MASK_IF_OVERRIDDEN(channelActive, kMaskChannelActive) |
           NETTY_MASK_IF_OVERRIDDEN(channelInactive, kMaskChannelInactive) |
           NETTY_MASK_IF_OVERRIDDEN(channelRead, kMaskChannelRead) |
           NETTY_MASK_IF_OVERRIDDEN(channelReadComplete, kMaskChannelReadComplete) |
           NETTY_MASK_IF_OVERRIDDEN(userEventTriggered, kMaskUserEventTriggered) |
           NETTY_MASK_IF_OVERRIDDEN(channelWritabilityChanged, kMaskChannelWritabilityChanged) |
           NETTY_MASK_IF_OVERRIDDEN(exceptionCaught, kMaskExceptionCaught) | NETTY_MASK_IF_OVERRIDDEN(bind, kMaskBind) |
           NETTY_MASK_IF_OVERRIDDEN(connect, kMaskConnect) | NETTY_MASK_IF_OVERRIDDEN(disconnect, kMaskDisconnect) |
           NETTY_MASK_IF_OVERRIDDEN(close, kMaskClose) | NETTY_MASK_IF_OVERRIDDEN(deregister, kMaskDeregister) |
           NETTY_MASK_IF_OVERRIDDEN(read, kMaskRead) | NETTY_MASK_IF_OVERRIDDEN(write, kMaskWrite) |
           NETTY_MASK_IF_OVERRIDDEN(flush, kMaskFlush);
  }
#undef NETTY_MASK_IF_OVERRIDDEN

  [[no_unique_address]] internal::HandlerRecord record_;
};

inline internal::HandlerRecord& internal::HandlerRecord::of(ChannelHandler& handler) { return handler.record_; }

}  // namespace netty
