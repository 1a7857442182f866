#include "netty_cpp/handler/codec/http2/http2_stream_frame_to_http_object_codec.h"

#include "netty_cpp/handler/codec/http2/internal/http2_stream_messages.h"

namespace netty {

void Http2StreamFrameToHttpObjectCodec::decode(ChannelHandlerContext& ctx, Http2StreamFrame& frame, MessageList& out) {
  if (auto* data = frame.as<Http2DataFrame>()) {
    if (data->isEndStream()) return out.add(make<DefaultLastHttpContent>(std::move(data->content())));
    return out.add(make<DefaultHttpContent>(std::move(data->content())));
  }
  const Http2HeadersFrame& block = *frame.as<Http2HeadersFrame>();
  const int32_t id = frame.stream() ? frame.stream()->id() : 0;
  if (Ref<HttpMessage> head = internal::httpHeadOf(block.headers(), isServer_, block.isEndStream(), id)) {
    if (isServer_) internal::noteRequestOn(ctx.channel(), *head);
    return out.add(std::move(head));
  }
  Ref<LastHttpContent> last = LastHttpContent::emptyLastContent();
  internal::addHttpTrailers(block.headers(), last->trailingHeaders());
  out.add(std::move(last));
}

void Http2StreamFrameToHttpObjectCodec::write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) {
  if (ByteBuf* bytes = msg.as<ByteBuf>(); bytes != nullptr && bytes->isReadable()) {
    msg = make<DefaultHttpContent>(std::move(*bytes));
  }
  MessageToMessageCodec::write(ctx, std::move(msg), promise);
}

void Http2StreamFrameToHttpObjectCodec::encode(ChannelHandlerContext& ctx, HttpObject& object, MessageList& out) {
  const Ref<Channel> connection = isServer_ || !object.is<HttpMessage>() ? nullptr : ctx.channel().parent();
  auto [head, data, trailers, ends] = internal::partsOn(
      ctx, object, connection ? internal::schemeOf(*connection) : "http",
      [](ChannelHandlerContext& on) { on.writeAndFlush(make<Http2ResetFrame>(Http2Error::kInternalError)); });
  if (head) out.add(make<Http2HeadersFrame>(std::move(*head), ends && !data && !trailers));
  if (data) out.add(make<Http2DataFrame>(std::move(*data), ends && !trailers));
  if (trailers) out.add(make<Http2HeadersFrame>(std::move(*trailers), true));
  // An empty buffer sends nothing, and completes the write.
  if (!head && !data && !trailers) out.add(Unpooled::emptyBuffer());
}

}  // namespace netty
