#include "netty_cpp/handler/codec/http2/http2_stream_frame_to_http_object_codec.h"

#include "netty_cpp/handler/codec/http/full_http_request.h"
#include "netty_cpp/handler/codec/http/full_http_response.h"
#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/http_util.h"
#include "netty_cpp/handler/codec/http/internal/http_body_meter.h"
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

// On a server's stream whose request is CONNECT.
AttributeKey<bool> connectKey() {
  static const auto key = AttributeKey<bool>::valueOf("netty.Http2StreamFrameToHttpObjectCodec.connect");
  return key;
}

// On a stream that has been given a head with a length, apart from its end.
AttributeKey<internal::HttpBodyMeter> meterKey() {
  static const auto key =
      AttributeKey<internal::HttpBodyMeter>::valueOf("netty.Http2StreamFrameToHttpObjectCodec.meter");
  return key;
}

bool opensTunnel(Channel& stream, const HttpMessage& head) {
  if (const auto* request = head.as<HttpRequest>()) return request->method() == HttpMethod::kConnect;
  const auto* response = head.as<HttpResponse>();
  return response != nullptr && response->status().codeClass() == HttpStatusClass::kSuccess &&
         stream.hasAttr(connectKey());
}

// Resets the stream and throws if, with this part, the body can no longer have the length that its head declares.
void meterBody(ChannelHandlerContext& ctx, const HttpMessage* head, int64_t bytes, bool isLast) {
  Channel& stream = ctx.channel();
  internal::HttpBodyMeter meter;
  if (head == nullptr) {
    if (!stream.hasAttr(meterKey())) return;
    meter = stream.attr(meterKey()).get().value_or(meter);
  } else {
    if (!HttpUtil::isContentLengthSet(*head) || opensTunnel(stream, *head)) return;
    meter = internal::HttpBodyMeter(head->headers(), internal::HttpBodyRule::kDeclaredOrUntilClose);
  }
  if (!meter.admits(bytes, isLast)) {
    ctx.writeAndFlush(make<Http2ResetFrame>(Http2Error::kInternalError));
    meter.refuse();
  }
  // A write after the end is the stream's to refuse, and must not reset a whole message.
  if (head == nullptr || !isLast) stream.attr(meterKey()).set(isLast ? internal::HttpBodyMeter() : meter);
}

Ref<HttpMessage> requestOf(const internal::PseudoHeaders& pseudo, bool isWhole) {
  HttpMethod method = HttpMethod::valueOf(*pseudo.method);
  const AsciiString* target = method == HttpMethod::kConnect ? pseudo.authority : pseudo.path;
  if (target == nullptr) throw IllegalArgumentException("a request needs a :path, or an :authority for CONNECT");
  AsciiString uri(target->view());  // A short copy costs less than sharing does.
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
  const internal::PseudoHeaders pseudo(headers);
  const AsciiString* kind = isServer_ ? pseudo.method : pseudo.status;
  if (kind == nullptr) {
    Ref<LastHttpContent> last = LastHttpContent::emptyLastContent();
    HttpConversionUtil::addHttp2ToHttpHeaders(headers, last->trailingHeaders());
    // Whoever merges trailers into the headers must not find the framing changed.
    last->trailingHeaders().remove(HttpHeaderNames::kContentLength).remove(HttpHeaderNames::kTrailer);
    return out.add(std::move(last));
  }
  Ref<HttpMessage> message = isServer_ ? requestOf(pseudo, head.isEndStream()) : responseOf(*kind, head.isEndStream());
  HttpConversionUtil::addHttp2ToHttpHeaders(headers, message->headers());
  // CONNECT is not held to its length, so over HTTP/1 the excess would be taken for another request.
  if (isServer_ && *kind == "CONNECT") message->headers().remove(HttpHeaderNames::kContentLength);
  if (frame.stream())
    message->headers().addInt(HttpConversionUtil::ExtensionHeaderNames::kStreamId, frame.stream()->id());
  const bool mayHaveBody = !message.is<FullHttpMessage>() && (isServer_ || (*kind != "204" && *kind != "304"));
  if (mayHaveBody && !HttpUtil::isContentLengthSet(*message)) {
    HttpUtil::setTransferEncodingChunked(*message, true);
  }
  if (isServer_ && *kind == "CONNECT") ctx.channel().attr(connectKey()).set(true);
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
  // A head that has no translation throws before it is metered, so another can be written in its place.
  Http2Headers headers;
  if (head != nullptr) headers = HttpConversionUtil::toHttp2Headers(*head, isServer_ ? "" : schemeOf(ctx.channel()));
  if (!bodiless) meterBody(ctx, head, hasData ? content->content().readableBytes() : 0, last != nullptr);
  if (head != nullptr) out.add(make<Http2HeadersFrame>(std::move(headers), ends && !hasData));
  if (hasData || (head == nullptr && !hasTrailers)) {
    out.add(make<Http2DataFrame>(hasData ? content->content().retain() : Unpooled::emptyBuffer(), ends));
  }
  if (hasTrailers) out.add(make<Http2HeadersFrame>(HttpConversionUtil::toHttp2Headers(last->trailingHeaders()), true));
}

}  // namespace netty
