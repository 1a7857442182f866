#include "netty_cpp/handler/codec/http/http_request_decoder.h"

#include "netty_cpp/handler/codec/http/http_scan.h"

namespace netty {

using namespace internal::http;

namespace {

[[gnu::cold, gnu::noinline]] Ref<HttpMessage> refuseLine(std::string_view line, Throwable& error) {
  error = CorruptedFrameException(excerpt(line) + " is not a method, a URI and a version with one space between each");
  return nullptr;
}

[[gnu::flatten]] Ref<HttpMessage> newRequest(HttpVersion version, std::string_view method, std::string_view uri) {
  return make<DefaultHttpRequest>(version, internal::CheckedRequestLine{method, uri});
}

}  // namespace

Ref<HttpMessage> HttpRequestDecoder::createMessage(std::string_view line, Throwable& error) {
  const size_t firstSpace = line.starts_with("GET ") ? 3 : tokenLength(line);
  if (firstSpace == 0 || firstSpace == line.size() || line[firstSpace] != ' ') return refuseLine(line, error);
  const size_t secondSpace = findFirst<ControlOrSpace>(line, firstSpace + 1);
  if (secondSpace == firstSpace + 1 || secondSpace == line.size() || line[secondSpace] != ' ') {
    return refuseLine(line, error);
  }
  const std::string_view versionText = line.substr(secondSpace + 1);
  const std::optional<HttpVersion> version =
      versionText == "HTTP/1.1" ? HttpVersion::kHttp11 : parseVersion(versionText, error);
  if (!version) return versionText.find(' ') == line.npos ? nullptr : refuseLine(line, error);
  return newRequest(*version, line.substr(0, firstSpace), line.substr(firstSpace + 1, secondSpace - firstSpace - 1));
}

Ref<FullHttpMessage> HttpRequestDecoder::createInvalidMessage(const HttpMessage* partial) {
  if (partial == nullptr) return make<DefaultFullHttpRequest>(HttpVersion::kHttp10, HttpMethod::kGet, "/bad-request");
  const HttpRequest& request = *partial->as<HttpRequest>();
  return make<DefaultFullHttpRequest>(request.protocolVersion(), request.method(), request.uri());
}

}  // namespace netty
