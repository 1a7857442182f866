// Http2MultiplexHandler gives each stream a child Http2StreamChannel. Add it after the Http2FrameCodec, on the
// channel's own loop. Frames and errors of the connection as a whole go on to the next handler.
//
//   make<Http2MultiplexHandler>([](Http2StreamChannel& ch) { ch.pipeline().addLast(make<MyStreamHandler>()); })
//
// It keeps the children alive until they close, as they all do with the connection: one that still has a whole message
// unread is then given it, whatever its autoRead says. So is the oldest on a server where over 100 such children wait.
// The children of a draining connection are draining too.
#pragma once

#include <vector>

#include "netty_cpp/handler/codec/http2/http2_frame_codec.h"
#include "netty_cpp/handler/codec/http2/http2_stream_channel.h"
#include "netty_cpp/handler/codec/http2/internal/pooled_containers.h"
#include "netty_cpp/transport/bootstrap/abstract_bootstrap.h"

namespace netty {
namespace internal {

class MultiplexedChannel;

}  // namespace internal

class Http2MultiplexHandler final : public ChannelInboundHandlerAdapter {
 public:
  // For a client, whose streams all come from an Http2StreamChannelBootstrap.
  Http2MultiplexHandler();
  // Each stream that the peer opens gets this sharable handler, or this callable as its initializer.
  template <class H>
  explicit Http2MultiplexHandler(H inboundStreamHandler) : Http2MultiplexHandler() {
    inboundStreamHandler_ = internal::toHandler(std::move(inboundStreamHandler));
  }
  ~Http2MultiplexHandler() override;

  void handlerAdded(ChannelHandlerContext& ctx) override;
  void handlerRemoved(ChannelHandlerContext& ctx) override;
  void channelRead(ChannelHandlerContext& ctx, Message msg) override;
  void channelReadComplete(ChannelHandlerContext& ctx) override;
  void channelInactive(ChannelHandlerContext& ctx) override;
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override;
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override;

 private:
  friend class Http2StreamChannelBootstrap;
  friend class internal::MultiplexedChannel;
  using Child = Ref<internal::MultiplexedChannel>;

  // Not registered yet. A null stream asks for a new one.
  Ref<Http2StreamChannel> newChild(ChannelHandlerContext& ctx, Ref<Http2FrameStream> stream);
  Child childOf(const Ref<Http2FrameStream>& stream) const;
  std::vector<Child> children() const;
  void accept(ChannelHandlerContext& ctx, const Ref<Http2FrameStream>& stream);
  void streamClosed(const Child& child);
  // For a child that closes after its stream has.
  void forget(const internal::MultiplexedChannel& child);

  Ref<ChannelHandler> inboundStreamHandler_;
  Ref<Http2FrameCodec> codec_;
  internal::PooledMap<const Http2FrameStream*, Child> children_;
  std::vector<Child> reading_;
  std::vector<Child> awaitingReader_;  // A server's, with the oldest first.
};

}  // namespace netty
