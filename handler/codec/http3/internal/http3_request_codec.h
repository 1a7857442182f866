// Http3RequestCodec, the first handler of a request stream. It turns bytes into frames and back, and holds both
// directions to the order of a message. http3_connection_handler.h states the behaviour.
#pragma once

#include "netty_cpp/handler/codec/byte_to_message_decoder.h"
#include "netty_cpp/handler/codec/http3/internal/http3_session.h"

namespace netty::internal {

class Http3RequestCodec final : public ByteToMessageDecoder {
 public:
  explicit Http3RequestCodec(Http3Session& session) : session_(session), reader_(session.rules(), session.qpack()) {}

  void handlerAdded(ChannelHandlerContext& ctx) override;
  void channelRead(ChannelHandlerContext& ctx, Message msg) override;
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override;
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override;
  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override;
  void close(ChannelHandlerContext& ctx, const ChannelPromise& promise) override;

  void rejectedByGoAway();

 private:
  void decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) override;
  void decodeLast(ChannelHandlerContext& /*ctx*/, ByteBuf& /*in*/, MessageList& /*out*/) override {}
  void handlerRemoved0(ChannelHandlerContext& ctx) override;

  void writeHeaders(const Http3Headers& headers, const ChannelPromise& promise);
  void writeData(const ByteBuf& content, const ChannelPromise& promise);
  void send(Message first, Message second, const ChannelPromise& promise);
  void refuseHeaders(const Throwable& cause, const ChannelPromise& promise);
  void refuseInput(const Throwable& fault);
  void giveUp(Http3ErrorCode error);

  const Ref<Http3Session> session_;
  // These two are null unless the codec is in a pipeline.
  ChannelHandlerContext* ctx_ = nullptr;
  QuicStreamChannel* stream_ = nullptr;
  Http3MessageReader reader_;
  Throwable fault_;  // decode() has found it.
  Http3Stage written_ = Http3Stage::kBeforeHead;
  bool isBusy_ = false;
  bool hasGivenUp_ = false;
};

}  // namespace netty::internal
