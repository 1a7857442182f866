#include "netty_cpp/handler/codec/http3/http3_frame_to_http_object_codec.h"

#include "netty_cpp/handler/codec/http/http_request.h"
#include "netty_cpp/handler/codec/http3/http3_exception.h"
#include "netty_cpp/handler/codec/quic/quic_stream_channel.h"

namespace netty {
namespace {

void resetOutput(ChannelHandlerContext& ctx, Http3ErrorCode error) {
  if (auto* stream = ctx.channel().as<QuicStreamChannel>()) stream->shutdownOutput(codeOf(error));
}

}  // namespace

void Http3FrameToHttpObjectCodec::channelRead(ChannelHandlerContext& ctx, Message msg) {
  if (const auto* block = msg.as<Http3HeadersFrame>()) return readHeaders(ctx, block->headers());
  if (auto* data = msg.as<Http3DataFrame>()) msg = make<DefaultHttpContent>(std::move(data->content()));
  ctx.fireChannelRead(std::move(msg));
}

void Http3FrameToHttpObjectCodec::readHeaders(ChannelHandlerContext& ctx, const Http3Headers& headers) {
  Ref<HttpMessage> head = internal::httpHeadOf(headers, isServer_, /*isWhole=*/false, /*streamId=*/0);
  if (!head) {
    trailers_ = LastHttpContent::emptyLastContent();
    return internal::addHttpTrailers(headers, trailers_->trailingHeaders());
  }
  if (const auto* request = head.as<HttpRequest>()) {
    written_.noteRequest(request->method() == HttpMethod::kHead, request->method() == HttpMethod::kConnect);
  }
  ctx.fireChannelRead(std::move(head));
}

// To a handler for HTTP/1, these events would say that the connection is ending.
void Http3FrameToHttpObjectCodec::userEventTriggered(ChannelHandlerContext& ctx, Message event) {
  if (event.is<ChannelInputShutdownEvent>()) {
    ctx.fireChannelRead(trailers_ ? std::exchange(trailers_, nullptr) : LastHttpContent::emptyLastContent());
    ctx.fireChannelReadComplete();
  } else if (!event.is<ChannelInputShutdownReadComplete>()) {
    ctx.fireUserEventTriggered(std::move(event));
  }
}

void Http3FrameToHttpObjectCodec::write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) {
  if (ByteBuf* bytes = msg.as<ByteBuf>(); bytes != nullptr && bytes->isReadable())
    msg = make<DefaultHttpContent>(std::move(*bytes));
  WithMessageEncoder::write(ctx, std::move(msg), promise);
}

void Http3FrameToHttpObjectCodec::encode(ChannelHandlerContext& ctx, HttpObject& object, MessageList& out) {
  internal::OutboundMessage::Parts parts;
  try {
    parts = written_.partsOf(object, "https");
  } catch (...) {
    if (written_.isBroken()) resetOutput(ctx, Http3ErrorCode::kH3InternalError);
    throw;
  }
  isAmidMessage_ = !parts.ends && (isAmidMessage_ || parts.head);
  if (parts.head) out.add(make<Http3HeadersFrame>(std::move(*parts.head)));
  if (parts.data && parts.data->isReadable()) out.add(make<Http3DataFrame>(std::move(*parts.data)));
  if (parts.trailers) out.add(make<Http3HeadersFrame>(std::move(*parts.trailers)));
  if (parts.ends) out.add(QuicStreamFrame::emptyFin());
  // An empty buffer sends nothing, and completes the write.
  if (out.isEmpty()) out.add(Unpooled::emptyBuffer());
}

void Http3FrameToHttpObjectCodec::close(ChannelHandlerContext& ctx, const ChannelPromise& promise) {
  if (isAmidMessage_) resetOutput(ctx, Http3ErrorCode::kH3RequestCancelled);
  ctx.close(promise);
}

}  // namespace netty
