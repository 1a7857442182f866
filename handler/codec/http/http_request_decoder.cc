#include "netty_cpp/handler/codec/http/http_request_decoder.h"

#include "netty_cpp/handler/codec/http/http_syntax.h"

namespace netty {

using namespace internal::http;

Ref<HttpMessage> HttpRequestDecoder::createMessage(std::string_view line, Throwable& error) {
  const std::string_view method = line.substr(0, tokenLength(line));
  // A good line ends with a version of eight characters. If it has another space after this one, it is refused anyway.
  const size_t lastSpace = line.size() > 9 && line[line.size() - 9] == ' ' ? line.size() - 9 : line.rfind(' ');
  if (!method.empty() && lastSpace != line.npos && lastSpace > method.size() + 1 && line[method.size()] == ' ') {
    const std::string_view uri = line.substr(method.size() + 1, lastSpace - method.size() - 1);
    if (isTargetText(uri)) {
      const std::optional<HttpVersion> version = parseVersion(line.substr(lastSpace + 1), error);
      if (!version) return nullptr;
      return make<DefaultHttpRequest>(*version, HttpMethod::valueOf(method), uri);
    }
  }
  error = CorruptedFrameException(excerpt(line) + " is not a method, a URI and a version with one space between each");
  return nullptr;
}

Ref<FullHttpMessage> HttpRequestDecoder::createInvalidMessage(const HttpMessage* partial) {
  if (partial == nullptr) return make<DefaultFullHttpRequest>(HttpVersion::kHttp10, HttpMethod::kGet, "/bad-request");
  const HttpRequest& request = *partial->as<HttpRequest>();
  return make<DefaultFullHttpRequest>(request.protocolVersion(), request.method(), request.uri());
}

}  // namespace netty
