#include "netty_cpp/transport/channel_initializer.h"

#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/internal_logger.h"

namespace netty::internal {
namespace {

constexpr InternalLogger kInitializerLogger("netty.ChannelInitializer");

}  // namespace

void ChannelInitializerBase::handlerAdded(ChannelHandlerContext& ctx) {
  if (ctx.channel().isRegistered()) initAndRemove(ctx);
}

// Reached only by an initializer that was added between two registrations.
void ChannelInitializerBase::channelRegistered(ChannelHandlerContext& ctx) {
  initAndRemove(ctx);
  // From the head, because initChannel() may have added handlers in front of this one.
  ctx.pipeline().fireChannelRegistered();
}

void ChannelInitializerBase::exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) {
  kInitializerLogger.warn("Closing {}, which could not be initialized: {}", ctx.channel(), cause);
  ctx.close();
}

void ChannelInitializerBase::failWrongChannel(Channel& channel, const std::type_info& wanted) {
  throw ClassCastException("the initializer takes a " + typeName(wanted) + ", but the channel is a " +
                           typeName(typeid(channel)));
}

void ChannelInitializerBase::initAndRemove(ChannelHandlerContext& ctx) {
  try {
    initAnyChannel(ctx.channel());
  } catch (...) {
    exceptionCaught(ctx, Throwable::current());
  }
  ctx.pipeline().removeIfExists(ctx);
}

}  // namespace netty::internal
