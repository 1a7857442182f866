#include "netty_cpp/handler/codec/http/http_response_encoder.h"

#include "netty_cpp/handler/codec/http/http_header_names.h"

namespace netty {

void HttpResponseEncoder::encodeMessage(ChannelHandlerContext& ctx, const HttpMessage& message, MessageList& out) {
  using enum internal::HttpMethodKind;
  const auto* response = message.as<HttpResponse>();
  if (response == nullptr)
    throw EncoderException("HttpResponseEncoder was given a message that is not an HttpResponse");
  const HttpResponseStatus& status = response->status();
  const int32_t code = status.code();
  const internal::HttpMethodKind request = status.isInterim() ? kOther : takeRequest(ctx);

  const HttpVersion version = message.protocolVersion();
  const auto digit = [&](int32_t place) { return static_cast<char>('0' + code / place % 10); };
  const char digits[] = {' ', digit(100), digit(10), digit(1), ' '};
  const FirstLine line = {version.view(), {digits, sizeof digits}, status.reasonPhrase()};
  const bool dropBody = request == kHead || status.isContentAlwaysEmpty() || code == 205;
  const bool opensTunnel = request == kConnect && status.codeClass() == HttpStatusClass::kSuccess;
  switched_ = code == 101 || opensTunnel;
  // The answer to HEAD, and a 304, describe the body that they leave out. These must not mention one.
  if (code < 200 || code == 204 || code == 205 || opensTunnel) {
    HttpHeaders headers = message.headers();
    headers.remove(HttpHeaderNames::kContentLength).remove(HttpHeaderNames::kTransferEncoding);
    if (code == 205) headers.setInt(HttpHeaderNames::kContentLength, 0);
    return encodeHead(ctx, message, line, headers, dropBody, out);
  }
  encodeHead(ctx, message, line, message.headers(), dropBody, out);
}

}  // namespace netty
