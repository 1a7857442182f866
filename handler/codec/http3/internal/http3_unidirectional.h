// The handlers of HTTP/3's unidirectional streams. They run on the connection's loop.
#pragma once

#include <functional>
#include <optional>

#include "netty_cpp/handler/codec/byte_to_message_decoder.h"
#include "netty_cpp/handler/codec/http3/internal/http3_session.h"
#include "netty_cpp/transport/channel_duplex_handler.h"

namespace netty::internal {

// Writes our control stream: the session's settings, and then GOAWAYs.
class Http3ControlEncoder final : public ChannelDuplexHandler {
 public:
  explicit Http3ControlEncoder(Http3Session& session) : session_(session) {}

  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override;
  void channelInactive(ChannelHandlerContext& ctx) override;

 private:
  const Ref<Http3Session> session_;
  bool hasSettings_ = false;
};

// Reads a stream that the peer has opened. It serves the types that HTTP/3 defines, and leaves the pipeline of any
// other.
class Http3UnidirectionalDecoder final : public ByteToMessageDecoder {
 public:
  // Gives the application's handler for a stream of that type, or null.
  using HandlerFactory = std::function<Ref<ChannelHandler>(int64_t type)>;

  Http3UnidirectionalDecoder(Http3Session& session, HandlerFactory handlerFor)
      : session_(session), handlerFor_(std::move(handlerFor)), control_(session.isServer()) {}

  void channelInactive(ChannelHandlerContext& ctx) override;

 private:
  void decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) override;
  void decodeLast(ChannelHandlerContext& /*ctx*/, ByteBuf& /*in*/, MessageList& /*out*/) override {}
  void takeType(ChannelHandlerContext& ctx, int64_t number);
  void readContent(ByteBuf& in, MessageList& out);

  const Ref<Http3Session> session_;
  const HandlerFactory handlerFor_;
  Http3ControlReader control_;
  std::optional<Http3StreamType> type_;
  bool dropsInput_ = false;
};

}  // namespace netty::internal
