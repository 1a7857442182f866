#include "netty_cpp/handler/codec/http2/internal/http2_stream_messages.h"

#include "netty_cpp/handler/codec/http/full_http_request.h"
#include "netty_cpp/handler/codec/http/full_http_response.h"
#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/http_util.h"
#include "netty_cpp/handler/codec/http2/http_conversion_util.h"
#include "netty_cpp/handler/codec/http2/internal/http2_fields.h"
#include "netty_cpp/handler/ssl/internal/encrypting_handler.h"

namespace netty::internal {
namespace {

struct KeptMessage final : ReferenceCounted {
  explicit KeptMessage(const OutboundMessage& message) : message(message) {}

  OutboundMessage message;
};

AttributeKey<KeptMessage> messageKey() {
  static const auto key = AttributeKey<KeptMessage>::valueOf("netty.OutboundMessage");
  return key;
}

Ref<HttpMessage> requestOf(const PseudoHeaders& pseudo, bool isWhole) {
  HttpMethod method = HttpMethod::valueOf(*pseudo.method);
  const bool isTunnel = method == HttpMethod::kConnect && pseudo.protocol == nullptr;
  const AsciiString* target = isTunnel ? pseudo.authority : pseudo.path;
  if (target == nullptr) throw IllegalArgumentException("a request needs a :path, or an :authority for CONNECT");
  AsciiString uri(target->view());  // A short copy costs less than sharing does.
  if (isWhole) return make<DefaultFullHttpRequest>(HttpVersion::kHttp11, std::move(method), std::move(uri));
  return make<DefaultHttpRequest>(HttpVersion::kHttp11, std::move(method), std::move(uri));
}

Ref<HttpMessage> responseOf(std::string_view digits, bool isWhole) {
  const HttpResponseStatus status = HttpConversionUtil::parseStatus(digits);
  if (isWhole || status.isInterim()) return make<DefaultFullHttpResponse>(HttpVersion::kHttp11, status);
  return make<DefaultHttpResponse>(HttpVersion::kHttp11, status);
}

}  // namespace

Ref<HttpMessage> httpHeadOf(const Http2Headers& headers, bool isRequest, bool isWhole, int32_t streamId) {
  const PseudoHeaders pseudo(headers);
  const AsciiString* kind = isRequest ? pseudo.method : pseudo.status;
  if (kind == nullptr) return nullptr;
  Ref<HttpMessage> message = isRequest ? requestOf(pseudo, isWhole) : responseOf(*kind, isWhole);
  HttpConversionUtil::addHttp2ToHttpHeaders(headers, message->headers());
  // CONNECT is not held to its length, so over HTTP/1 the excess would be taken for another request.
  if (isRequest && *kind == "CONNECT") message->headers().remove(HttpHeaderNames::kContentLength);
  if (streamId > 0) message->headers().addInt(HttpConversionUtil::ExtensionHeaderNames::kStreamId, streamId);
  const bool mayHaveBody = !message.is<FullHttpMessage>() && (isRequest || (*kind != "204" && *kind != "304"));
  if (mayHaveBody && !HttpUtil::isContentLengthSet(*message)) HttpUtil::setTransferEncodingChunked(*message, true);
  return message;
}

void addHttpTrailers(const Http2Headers& from, HttpHeaders& to) {
  HttpConversionUtil::addHttp2ToHttpHeaders(from, to);
  // Whoever merges trailers into the headers must not find the framing changed.
  to.remove(HttpHeaderNames::kContentLength).remove(HttpHeaderNames::kTrailer);
}

std::string_view schemeOf(Channel& connection) {
  return connection.pipeline().get<EncryptingHandler>() ? "https" : "http";
}

void OutboundMessage::noteRequest(bool isHead, bool isConnect) {
  isBodiless_ = isHead;
  answersConnect_ = isConnect;
}

bool OutboundMessage::opensTunnel(const HttpMessage& head) const {
  if (const auto* request = head.as<HttpRequest>()) return request->method() == HttpMethod::kConnect;
  const auto* response = head.as<HttpResponse>();
  return answersConnect_ && response != nullptr && response->status().codeClass() == HttpStatusClass::kSuccess;
}

void OutboundMessage::meterBody(const HttpMessage* head, int64_t bytes, bool isLast) {
  if (head == nullptr ? !isMetering_ : !HttpUtil::isContentLengthSet(*head) || opensTunnel(*head)) return;
  HttpBodyMeter meter = head == nullptr ? meter_ : HttpBodyMeter(head->headers(), HttpBodyRule::kDeclaredOrUntilClose);
  isBroken_ = !meter.admits(bytes, isLast);
  if (isBroken_) meter.refuse();
  // A write after the end is the stream's to refuse, and must not reset a whole message.
  meter_ = meter;
  isMetering_ = !isLast;
}

OutboundMessage::Parts OutboundMessage::partsOf(HttpObject& object, std::string_view scheme) {
  Parts parts;
  const auto* head = object.as<HttpMessage>();
  const auto* last = object.as<LastHttpContent>();
  if (isAmidInterim_) {
    // The end of an interim response is not the end of the stream.
    isAmidInterim_ = head == nullptr && last == nullptr;
    if (head == nullptr) return parts;
  }
  // A head that has no translation throws before anything has changed, so another can be written in its place.
  if (head != nullptr) parts.head = HttpConversionUtil::toHttp2Headers(*head, scheme);
  if (const auto* response = object.as<HttpResponse>()) {
    const HttpResponseStatus& status = response->status();
    isAmidInterim_ = status.isInterim() && last == nullptr;
    if (status.isInterim()) return parts;
    if (status == HttpResponseStatus::kNoContent || status == HttpResponseStatus::kNotModified) isBodiless_ = true;
  }

  const auto* content = object.as<HttpContent>();
  const bool hasData = content != nullptr && !isBodiless_ && content->content().isReadable();
  const bool hasTrailers = last != nullptr && !isBodiless_ && !last->trailingHeaders().isEmpty();
  if (!isBodiless_) meterBody(head, hasData ? content->content().readableBytes() : 0, last != nullptr);
  if (hasData || (head == nullptr && !hasTrailers)) {
    parts.data = hasData ? content->content().retain() : Unpooled::emptyBuffer();
  }
  if (hasTrailers) parts.trailers = HttpConversionUtil::toHttp2Headers(last->trailingHeaders());
  parts.ends = last != nullptr;
  return parts;
}

void noteRequestOn(Channel& stream, const HttpMessage& request) {
  const HttpMethod& method = request.cast<HttpRequest>().method();
  OutboundMessage message;
  message.noteRequest(method == HttpMethod::kHead, method == HttpMethod::kConnect);
  if (!message.isAsNew()) stream.attr(messageKey()).set(make<KeptMessage>(message));
}

OutboundMessage::Parts partsOn(ChannelHandlerContext& ctx, HttpObject& object, std::string_view scheme,
                               void (*reset)(ChannelHandlerContext& ctx)) {
  Channel& stream = ctx.channel();
  const Ref<KeptMessage> kept = stream.hasAttr(messageKey()) ? stream.attr(messageKey()).get() : nullptr;
  OutboundMessage fresh;
  OutboundMessage& message = kept ? kept->message : fresh;
  try {
    OutboundMessage::Parts parts = message.partsOf(object, scheme);
    if (!fresh.isAsNew() && !parts.ends) stream.attr(messageKey()).set(make<KeptMessage>(fresh));
    return parts;
  } catch (...) {
    if (message.isBroken()) reset(ctx);
    throw;
  }
}

}  // namespace netty::internal
