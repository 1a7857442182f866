// Http3ConnectionHandler makes a QuicChannel speak HTTP/3. Each connection needs one of its own, on its loop: an
// Http3ServerConnectionHandler or an Http3ClientConnectionHandler. Any thread may call isGoAwayReceived().
//
// A request stream reads and writes Http3HeadersFrames and Http3DataFrames. The peer's message ends with a
// ChannelInputShutdownEvent, which comes only if the message is whole. Ours ends with shutdownOutput(), or with close()
// once its head and all its writes have been taken; any other close cancels the request, as shutdown(error) does.
//
// A malformed message, or the peer's reset, gives the stream an exception and closes it. Any other fault of the peer
// closes the connection, whose pipeline gets the Http3Exception. A ChannelDrainEvent sends GOAWAY, and closes the
// connection after its last request.
#pragma once

#include <cstdint>
#include <functional>

#include "netty_cpp/handler/codec/http3/http3_exception.h"
#include "netty_cpp/handler/codec/http3/http3_frames.h"
#include "netty_cpp/handler/codec/quic/quic_channel.h"
#include "netty_cpp/transport/channel_inbound_handler_adapter.h"

namespace netty {
namespace internal {
class Http3Session;
}

class Http3ConnectionHandler : public ChannelInboundHandlerAdapter {
 public:
  // Gives the handler for a unidirectional stream of a type that HTTP/3 does not define, or null to refuse the stream.
  using UnknownStreamHandlerFactory = std::function<Ref<ChannelHandler>(int64_t streamType)>;

  ~Http3ConnectionHandler() override;

  bool isGoAwayReceived() const;

  bool isSharable() const final { return false; }
  void handlerAdded(ChannelHandlerContext& ctx) override;
  void handlerRemoved(ChannelHandlerContext& ctx) override;
  void channelActive(ChannelHandlerContext& ctx) override;
  void channelRead(ChannelHandlerContext& ctx, Message msg) override;
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override;

 protected:
  // Any of these may be null. The request streams' handler is null for a client alone.
  Http3ConnectionHandler(Ref<ChannelHandler> requestStreamHandler, Ref<ChannelHandler> inboundControlStreamHandler,
                         UnknownStreamHandlerFactory unknownStreams, const Ref<Http3SettingsFrame>& localSettings);

  internal::Http3Session& session() const { return *session_; }

 private:
  friend class Http3RequestStreamInitializer;

  const Ref<internal::Http3Session> session_;
  const Ref<ChannelHandler> requestStreamHandler_;
  const Ref<ChannelHandler> controlStreamHandler_;
  const UnknownStreamHandlerFactory unknownStreams_;
};

}  // namespace netty
