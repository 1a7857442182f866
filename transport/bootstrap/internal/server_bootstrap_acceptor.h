// ServerBootstrapAcceptor, the last handler of a server channel. It sets each child up and hands it to a worker loop.
// ServerBootstrap adds it; handlers before it see each child first, and may close it instead of passing it on.
#pragma once

#include "netty_cpp/concurrent/event_executor_chooser.h"
#include "netty_cpp/transport/bootstrap/internal/channel_settings.h"
#include "netty_cpp/transport/bootstrap/internal/connection_limit.h"
#include "netty_cpp/transport/channel_inbound_handler_adapter.h"

namespace netty::internal {

class ServerBootstrapAcceptor final : public ChannelInboundHandlerAdapter {
 public:
  ServerBootstrapAcceptor(Ref<EventExecutorChooser> childGroup, Ref<ChannelHandler> childHandler,
                          ChannelSettings childSettings, int32_t maxConnections);

  void channelRead(ChannelHandlerContext& ctx, Message msg) override;
  // Stops accepting for a second, since the usual cause, no descriptors left, would come straight back.
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override;

 private:
  static void forceClose(Channel& child, const Throwable& cause);

  const Ref<EventExecutorChooser> childGroup_;
  const Ref<ChannelHandler> childHandler_;
  const ChannelSettings childSettings_;
  const Ref<ConnectionLimit> limit_;  // Null if there is none.
};

}  // namespace netty::internal
