#include "netty_cpp/handler/codec/http2/http2_stream_frame_to_http_object_codec.h"

#include "netty_cpp/handler/codec/http/full_http_request.h"
#include "netty_cpp/handler/codec/http/full_http_response.h"
#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/http_util.h"
#include "netty_cpp/handler/codec/http/internal/http_syntax.h"
#include "netty_cpp/handler/codec/http2/http_conversion_util.h"
#include "netty_cpp/handler/codec/http2/internal/http2_fields.h"
#include "netty_cpp/handler/ssl/internal/encrypting_handler.h"
#include "netty_cpp/transport/channel.h"

namespace netty {
namespace {

// On a stream whose response must have no body.
AttributeKey<bool> bodilessKey() {
  static const auto key = AttributeKey<bool>::valueOf("netty.Http2StreamFrameToHttpObjectCodec.bodiless");
  return key;
}

// On a stream that has been given the head of an interim response, and not yet its end.
AttributeKey<bool> interimKey() {
  static const auto key = AttributeKey<bool>::valueOf("netty.Http2StreamFrameToHttpObjectCodec.interim");
  return key;
}

Ref<HttpMessage> requestOf(const Http2Headers& headers, std::string_view methodName, bool isWhole) {
  HttpMethod method = HttpMethod::valueOf(methodName);
  AsciiString uri = (method == HttpMethod::kConnect ? headers.authority() : headers.path()).value();
  if (isWhole) return make<DefaultFullHttpRequest>(HttpVersion::kHttp11, std::move(method), std::move(uri));
  return make<DefaultHttpRequest>(HttpVersion::kHttp11, std::move(method), std::move(uri));
}

Ref<HttpMessage> responseOf(std::string_view digits, bool isWhole) {
  const auto code = static_cast<int32_t>(internal::http::parseUnsigned(digits).value());
  const HttpResponseStatus status = HttpResponseStatus::valueOf(code);
  if (isWhole || status.isInterim()) return make<DefaultFullHttpResponse>(HttpVersion::kHttp11, status);
  return make<DefaultHttpResponse>(HttpVersion::kHttp11, status);
}

std::string_view schemeOf(Channel& stream) {
  const Ref<Channel> connection = stream.parent();
  return connection && connection->pipeline().get<internal::EncryptingHandler>() ? "https" : "http";
}

}  // namespace

void Http2StreamFrameToHttpObjectCodec::decode(ChannelHandlerContext& ctx, Http2StreamFrame& frame, MessageList& out) {
  if (auto* data = frame.as<Http2DataFrame>()) {
    if (data->isEndStream()) return out.add(make<DefaultLastHttpContent>(std::move(data->content())));
    return out.add(make<DefaultHttpContent>(std::move(data->content())));
  }
  const Http2HeadersFrame& head = *frame.as<Http2HeadersFrame>();
  const Http2Headers& headers = head.headers();
  const AsciiString* kind = internal::findField(headers, isServer_ ? ":method" : ":status");
  if (kind == nullptr) {
    Ref<LastHttpContent> last = LastHttpContent::emptyLastContent();
    HttpConversionUtil::addHttp2ToHttpHeaders(headers, last->trailingHeaders());
    // Whoever merges trailers into the headers must not find the framing changed.
    last->trailingHeaders().remove(HttpHeaderNames::kContentLength).remove(HttpHeaderNames::kTrailer);
    return out.add(std::move(last));
  }
  Ref<HttpMessage> message =
      isServer_ ? requestOf(headers, *kind, head.isEndStream()) : responseOf(*kind, head.isEndStream());
  HttpConversionUtil::addHttp2ToHttpHeaders(headers, message->headers());
  // CONNECT is not held to its length, so over HTTP/1 the excess would be taken for another request.
  if (isServer_ && *kind == "CONNECT") message->headers().remove(HttpHeaderNames::kContentLength);
  if (frame.stream())
    message->headers().addInt(HttpConversionUtil::ExtensionHeaderNames::kStreamId, frame.stream()->id());
  const bool mayHaveBody = !message.is<FullHttpMessage>() && (isServer_ || (*kind != "204" && *kind != "304"));
  if (mayHaveBody && !HttpUtil::isContentLengthSet(*message)) {
    HttpUtil::setTransferEncodingChunked(*message, true);
  }
  if (isServer_ && *kind == "HEAD") ctx.channel().attr(bodilessKey()).set(true);
  out.add(std::move(message));
}

void Http2StreamFrameToHttpObjectCodec::write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) {
  if (ByteBuf* bytes = msg.as<ByteBuf>(); bytes != nullptr && bytes->isReadable()) {
    msg = make<DefaultHttpContent>(std::move(*bytes));
  }
  MessageToMessageCodec::write(ctx, std::move(msg), promise);
}

void Http2StreamFrameToHttpObjectCodec::encode(ChannelHandlerContext& ctx, HttpObject& object, MessageList& out) {
  const auto* head = object.as<HttpMessage>();
  if (isServer_ && ctx.channel().hasAttr(interimKey()) && ctx.channel().attr(interimKey()).get() == true) {
    // The end of an interim response is not the end of the stream. An empty buffer completes the write.
    if (head != nullptr || object.is<LastHttpContent>()) ctx.channel().attr(interimKey()).set(false);
    if (head == nullptr) return out.add(Unpooled::emptyBuffer());
  }
  if (const auto* response = object.as<HttpResponse>()) {
    if (response->status().isInterim()) {
      if (!object.is<FullHttpResponse>()) ctx.channel().attr(interimKey()).set(true);
      return out.add(make<Http2HeadersFrame>(HttpConversionUtil::toHttp2Headers(*response)));
    }
    if (response->status() == HttpResponseStatus::kNoContent ||
        response->status() == HttpResponseStatus::kNotModified) {
      ctx.channel().attr(bodilessKey()).set(true);
    }
  }

  const auto* content = object.as<HttpContent>();
  const auto* last = object.as<LastHttpContent>();
  const bool bodiless = ctx.channel().hasAttr(bodilessKey());
  const bool hasData = content != nullptr && !bodiless && content->content().isReadable();
  const bool hasTrailers = last != nullptr && !bodiless && !last->trailingHeaders().isEmpty();
  const bool ends = last != nullptr && !hasTrailers;
  if (head != nullptr) {
    const std::string_view scheme = isServer_ ? "" : schemeOf(ctx.channel());
    out.add(make<Http2HeadersFrame>(HttpConversionUtil::toHttp2Headers(*head, scheme), ends && !hasData));
  }
  if (hasData || (head == nullptr && !hasTrailers)) {
    out.add(make<Http2DataFrame>(hasData ? content->content().retain() : Unpooled::emptyBuffer(), ends));
  }
  if (hasTrailers) out.add(make<Http2HeadersFrame>(HttpConversionUtil::toHttp2Headers(last->trailingHeaders()), true));
}

}  // namespace netty
