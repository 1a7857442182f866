#include "netty_cpp/handler/codec/http/http_response_decoder.h"

#include "netty_cpp/handler/codec/http/http_syntax.h"

namespace netty {

using namespace internal::http;

Ref<HttpMessage> HttpResponseDecoder::createMessage(std::string_view line, Throwable& error) {
  // Many servers leave out the space before an empty reason, which cannot be misread.
  std::string_view rest = line;
  const auto takeWord = [&] {
    const std::string_view word = rest.substr(0, rest.find(' '));
    rest.remove_prefix(std::min(rest.size(), word.size() + 1));
    return word;
  };
  const std::optional<HttpVersion> version = parseVersion(takeWord(), error);
  if (!version) return nullptr;
  const std::string_view digits = takeWord();
  const int64_t code = digits.size() == 3 ? parseUnsigned(digits).value_or(0) : 0;
  if (code < 100 || !isFieldText(rest)) {
    error = CorruptedFrameException(excerpt(line) + " is not a version, a three-digit status and a reason");
    return nullptr;
  }
  return make<DefaultHttpResponse>(*version, HttpResponseStatus::valueOf(static_cast<int32_t>(code), rest));
}

Ref<FullHttpMessage> HttpResponseDecoder::createInvalidMessage(const HttpMessage* partial) {
  if (partial == nullptr)
    return make<DefaultFullHttpResponse>(HttpVersion::kHttp10, HttpResponseStatus(999, "Unknown"));
  return make<DefaultFullHttpResponse>(partial->protocolVersion(), partial->as<HttpResponse>()->status());
}

HttpObjectDecoder::Body HttpResponseDecoder::bodyOf(const HttpMessage& message) {
  const HttpResponseStatus& status = message.as<HttpResponse>()->status();
  if (status == HttpResponseStatus::kSwitchingProtocols) return Body::kOtherProtocol;
  return status.isContentAlwaysEmpty() ? Body::kNone : Body::kDeclaredOrUntilClose;
}

}  // namespace netty
