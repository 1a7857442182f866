// Http2MultiplexHandler gives each stream a child Http2StreamChannel. Add it after the Http2FrameCodec, on the
// channel's own loop. Frames and errors of the connection as a whole go on to the next handler. If the
// connection fails, the exceptionCaught() of each unfinished stream is told why first.
//
//   make<Http2MultiplexHandler>([](Http2StreamChannel& ch) { ch.pipeline().addLast(make<MyStreamHandler>()); })
//
// It keeps the children alive until they close, as they all do with the connection: one that still has a whole message
// unread is then given it, whatever its autoRead says. So is the oldest on a server where over 100 such children wait.
// The children of a draining connection are draining too.
#pragma once

#include "netty_cpp/handler/codec/http2/http2_frame_codec.h"
#include "netty_cpp/handler/codec/http2/http2_stream_channel.h"
#include "netty_cpp/handler/codec/http2/internal/http2_children.h"
#include "netty_cpp/transport/bootstrap/abstract_bootstrap.h"
#include "netty_cpp/util/internal/pooled_containers.h"

namespace netty {

class Http2MultiplexHandler final : public ChannelInboundHandlerAdapter {
 public:
  // For a client, whose streams all come from an Http2StreamChannelBootstrap.
  Http2MultiplexHandler();
  // Each stream that the peer opens gets this sharable handler, or this callable as its initializer.
  template <class H>
  explicit Http2MultiplexHandler(H inboundStreamHandler) : Http2MultiplexHandler() {
    inboundStreamHandler_ = internal::toHandler(std::move(inboundStreamHandler));
  }
  // For a client that upgrades. Stream 1, on which the answer to its HTTP/1.1 request comes, gets the second handler.
  // The first is not used, since a server opens no streams, and may be null.
  template <class H, class U>
  Http2MultiplexHandler(H /*inboundStreamHandler*/, U upgradeStreamHandler)
      : Http2MultiplexHandler(std::move(upgradeStreamHandler)) {}
  ~Http2MultiplexHandler() override;

  void handlerAdded(ChannelHandlerContext& ctx) override;
  void handlerRemoved(ChannelHandlerContext& ctx) override;
  void channelRead(ChannelHandlerContext& ctx, Message msg) override;
  void channelReadComplete(ChannelHandlerContext& ctx) override;
  void channelInactive(ChannelHandlerContext& ctx) override;
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override;
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override;

  // For the library's stream channels and their bootstrap.
  internal::Http2Children& children() { return children_; }

 private:
  using Child = internal::Http2Children::Child;

  void completeReads();
  void accept(ChannelHandlerContext& ctx, const Ref<Http2FrameStream>& stream);

  Ref<ChannelHandler> inboundStreamHandler_;
  internal::Http2Children children_;
  internal::PooledQueue<Child> reading_;  // The children that have had frames in the connection's present read.
};

}  // namespace netty
