#include "netty_cpp/transport/channel_handler.h"

#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/internal/weak_handler.h"

namespace netty {

const internal::HandlerClass& internal::HandlerClass::describe(uint32_t mask, const std::type_info& type) {
  return *new HandlerClass{mask, simpleTypeName(type)};  // One for each class, kept for the life of the process.
}

ChannelHandler::~ChannelHandler() { internal::WeakHandler::expire(*this); }

const internal::HandlerClass& internal::HandlerRecord::handlerClass() const {
  if (description != nullptr) return *description;
  // The handler is adding itself to a pipeline from its constructor.
  static const internal::HandlerClass& unknown =
      internal::HandlerClass::describe(internal::kMaskInbound | internal::kMaskOutbound, typeid(ChannelHandler));
  return unknown;
}

bool internal::HandlerRecord::markAdded(bool isShared) noexcept {
  if (isShared || word_.load() != 0) return (word_.fetch_or(kAdded) & kAdded) == 0;
  word_.store(kAdded, std::memory_order_relaxed);
  return true;
}

bool internal::HandlerRecord::setWeak(WeakHandler& fresh) noexcept {
  uintptr_t word = word_.load();
  while ((word & ~kAdded) == 0) {
    if (word_.compare_exchange_weak(word, word | reinterpret_cast<uintptr_t>(&fresh))) return true;
  }
  return false;
}

void ChannelHandler::channelRegistered(ChannelHandlerContext& ctx) { ctx.fireChannelRegistered(); }
void ChannelHandler::channelUnregistered(ChannelHandlerContext& ctx) { ctx.fireChannelUnregistered(); }
void ChannelHandler::channelActive(ChannelHandlerContext& ctx) { ctx.fireChannelActive(); }
void ChannelHandler::channelInactive(ChannelHandlerContext& ctx) { ctx.fireChannelInactive(); }
void ChannelHandler::channelRead(ChannelHandlerContext& ctx, Message msg) { ctx.fireChannelRead(std::move(msg)); }
void ChannelHandler::channelReadComplete(ChannelHandlerContext& ctx) { ctx.fireChannelReadComplete(); }
void ChannelHandler::channelWritabilityChanged(ChannelHandlerContext& ctx) { ctx.fireChannelWritabilityChanged(); }

void ChannelHandler::userEventTriggered(ChannelHandlerContext& ctx, Message event) {
  ctx.fireUserEventTriggered(std::move(event));
}

void ChannelHandler::exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) {
  ctx.fireExceptionCaught(cause);
}

void ChannelHandler::bind(ChannelHandlerContext& ctx, const SocketAddress& localAddress,
                          const ChannelPromise& promise) {
  ctx.bind(localAddress, promise);
}

void ChannelHandler::connect(ChannelHandlerContext& ctx, const SocketAddress& remoteAddress,
                             const SocketAddress& localAddress, const ChannelPromise& promise) {
  ctx.connect(remoteAddress, localAddress, promise);
}

void ChannelHandler::disconnect(ChannelHandlerContext& ctx, const ChannelPromise& promise) { ctx.disconnect(promise); }
void ChannelHandler::close(ChannelHandlerContext& ctx, const ChannelPromise& promise) { ctx.close(promise); }
void ChannelHandler::deregister(ChannelHandlerContext& ctx, const ChannelPromise& promise) { ctx.deregister(promise); }
void ChannelHandler::read(ChannelHandlerContext& ctx) { ctx.read(); }
void ChannelHandler::flush(ChannelHandlerContext& ctx) { ctx.flush(); }

void ChannelHandler::write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) {
  ctx.write(std::move(msg), promise);
}

}  // namespace netty
