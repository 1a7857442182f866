#include "netty_cpp/handler/codec/http/http_request_encoder.h"

#include <algorithm>

#include "netty_cpp/handler/codec/http/http_response.h"
#include "netty_cpp/handler/codec/http/internal/http_syntax.h"
#include "netty_cpp/handler/codec/http/internal/http_wire_text.h"

namespace netty {
namespace {

// Where the path of a URI belongs, if it has none.
size_t missingPathIndex(std::string_view uri) {
  const std::string_view beforeQuery = uri.substr(0, uri.find('?'));
  if (beforeQuery.empty()) return 0;
  const size_t scheme = beforeQuery.find("://");
  const bool isBareAuthority =
      scheme != uri.npos && beforeQuery.find('/') == scheme + 1 && beforeQuery.find('/', scheme + 3) == uri.npos;
  return isBareAuthority ? beforeQuery.size() : uri.npos;
}

}  // namespace

bool HttpRequestEncoder::acceptOutboundMessage(const Message& msg) {
  return HttpObjectEncoder::acceptOutboundMessage(msg) && !msg.is<HttpResponse>();
}

void HttpRequestEncoder::encodeMessage(ChannelHandlerContext& ctx, const Parts& parts, MessageList& out) {
  const auto* request = parts.message.as<HttpRequest>();
  if (request == nullptr) throw EncoderException("HttpRequestEncoder was given a message that is not an HttpRequest");
  const std::string_view uri = request->uri();
  const size_t gap = missingPathIndex(uri);
  const std::string_view pieces[] = {
      request->method().asciiName(),         " ", uri.substr(0, gap), gap != uri.npos ? "/" : "",
      uri.substr(std::min(gap, uri.size())), " "};
  size_t lineSize = internal::http::kVersionSize;
  for (const std::string_view piece : pieces) lineSize += piece.size();
  const auto writeLine = [&](char* next) {
    for (const std::string_view piece : pieces) next = internal::http::put(next, piece);
    internal::http::putVersion(next, request->protocolVersion());
  };
  encodeHead(ctx, parts, lineSize, writeLine, request->headers(), internal::HttpBodyRule::kDeclaredOrNone, out);
}

}  // namespace netty
