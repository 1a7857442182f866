#include "netty_cpp/handler/codec/http/http_response_encoder.h"

#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/internal/http_wire_text.h"

namespace netty {
namespace {

[[noreturn]] void refuseMessage() {
  throw EncoderException("HttpResponseEncoder was given a message that is not an HttpResponse");
}

[[gnu::noinline]] HttpHeaders withoutFraming(const HttpResponse& response) {
  HttpHeaders headers = response.headers();
  headers.remove(HttpHeaderNames::kContentLength).remove(HttpHeaderNames::kTransferEncoding);
  if (response.status() == HttpResponseStatus::kResetContent) headers.setInt(HttpHeaderNames::kContentLength, 0);
  return headers;
}

}  // namespace

bool HttpResponseEncoder::acceptOutboundMessage(const Message& msg) {
  return HttpObjectEncoder::acceptOutboundMessage(msg) && !msg.is<HttpRequest>();
}

void HttpResponseEncoder::encodeMessage(ChannelHandlerContext& ctx, const Parts& parts, MessageList& out) {
  using enum internal::HttpMethodKind;
  const auto* response = parts.message.as<HttpResponse>();
  if (response == nullptr) refuseMessage();
  const HttpResponseStatus& status = response->status();
  const int32_t code = status.code();
  const internal::HttpMethodKind request = status.isInterim() ? kOther : takeRequest(ctx);

  const size_t lineSize = internal::http::sizeOfStatusLine(status);
  const auto writeLine = [&](char* next) {
    internal::http::putStatusLine(next, parts.message.protocolVersion(), status);
  };
  const bool dropBody = request == kHead || status.isContentAlwaysEmpty() || code == 205;
  const bool opensTunnel = request == kConnect && status.codeClass() == HttpStatusClass::kSuccess;
  switched_ = code == 101 || opensTunnel;
  // The answer to HEAD, and a 304, describe the body that they leave out. The responses below must not mention a body.
  const bool hidesFraming = code < 200 || code == 204 || code == 205 || opensTunnel;
  const HttpHeaders edited = hidesFraming ? withoutFraming(*response) : HttpHeaders();
  using enum internal::HttpBodyRule;
  const internal::HttpBodyRule rule = dropBody              ? kLeftOut
                                      : request == kUnknown ? kPerhapsLeftOut
                                                            : kDeclaredOrUntilClose;
  encodeHead(ctx, parts, lineSize, writeLine, hidesFraming ? edited : parts.message.headers(), rule, out);
}

}  // namespace netty
