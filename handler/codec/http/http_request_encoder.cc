#include "netty_cpp/handler/codec/http/http_request_encoder.h"

#include <algorithm>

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

void HttpRequestEncoder::encodeMessage(ChannelHandlerContext& ctx, const HttpMessage& message, MessageList& out) {
  const auto* request = message.as<HttpRequest>();
  if (request == nullptr) throw EncoderException("HttpRequestEncoder was given a message that is not an HttpRequest");
  const std::string_view uri = request->uri();
  const size_t gap = missingPathIndex(uri);
  const HttpVersion version = message.protocolVersion();
  encodeHead(ctx, message,
             {request->method().asciiName(), " ", uri.substr(0, gap), gap != uri.npos ? "/" : "",
              uri.substr(std::min(gap, uri.size())), " ", version.view()},
             message.headers(), false, out);
}

}  // namespace netty
