#include "netty_cpp/handler/codec/http/http_util.h"

#include "netty_cpp/handler/codec/http/http_request.h"
#include "netty_cpp/handler/codec/http/internal/http_syntax.h"

namespace netty {

using namespace internal::http;

namespace {

using Names = HttpHeaderNames;
using Values = HttpHeaderValues;

// Takes `removed` out of a header that is a list, and puts `added`, unless that is empty, at its end.
void editList(HttpHeaders& headers, const HttpHeaderName& name, std::string_view removed, std::string_view added) {
  if (!headers.contains(name)) {
    if (!added.empty()) headers.add(name, added);
    return;
  }
  std::string edited;
  const auto keep = [&](std::string_view element) {
    if (!element.empty()) edited.append(edited.empty() ? "" : ", ").append(element);
  };
  for (const AsciiString& value : headers.getAll(name)) {
    for (std::string_view list = value; !list.empty();) {
      const std::string_view element = takeElement(list);
      if (!AsciiString::contentEqualsIgnoreCase(element, removed) &&
          !AsciiString::contentEqualsIgnoreCase(element, added)) {
        keep(element);
      }
    }
  }
  keep(added);
  edited.empty() ? headers.remove(name) : headers.set(name, edited);
}

bool hasExpectation(const HttpMessage& message) {
  return message.headers().contains(Names::kExpect) && message.is<HttpRequest>() &&
         message.protocolVersion() >= HttpVersion::kHttp11;
}

}  // namespace

bool HttpUtil::optionsKeepAlive(const HttpMessage& message) {
  const HttpHeaders& headers = message.headers();
  return !headers.containsValue(Names::kConnection, Values::kClose, true) &&
         (message.protocolVersion().isKeepAliveDefault() ||
          headers.containsValue(Names::kConnection, Values::kKeepAlive, true));
}

void HttpUtil::setKeepAlive(HttpMessage& message, bool keepAlive) {
  const bool needsSaying = keepAlive != message.protocolVersion().isKeepAliveDefault();
  const std::string_view wanted = keepAlive ? Values::kKeepAlive : Values::kClose;
  editList(message.headers(), Names::kConnection, keepAlive ? Values::kClose : Values::kKeepAlive,
           needsSaying ? wanted : "");
}

int64_t HttpUtil::getContentLength(const HttpMessage& message) {
  const int64_t length = getContentLength(message, -1);
  if (length < 0) throw IllegalArgumentException("the message has no Content-Length");
  return length;
}

int64_t HttpUtil::getContentLength(const HttpMessage& message, int64_t defaultValue) {
  const std::optional<AsciiString> text = message.headers().get(Names::kContentLength);
  if (!text) return defaultValue;
  if (const std::optional<int64_t> length = parseUnsigned(*text)) return *length;
  throw IllegalArgumentException("Content-Length " + excerpt(*text) + " is not a length");
}

void HttpUtil::setContentLength(HttpMessage& message, int64_t length) {
  if (length < 0) throw IllegalArgumentException("Content-Length cannot be " + std::to_string(length));
  message.headers().setInt(Names::kContentLength, length);
}

void HttpUtil::setTransferEncodingChunked(HttpMessage& message, bool chunked) {
  editList(message.headers(), Names::kTransferEncoding, Values::kChunked, chunked ? Values::kChunked : "");
  if (chunked) message.headers().remove(Names::kContentLength);
}

bool HttpUtil::expectsContinue(const HttpMessage& message) {
  return hasExpectation(message) && message.headers().contains(Names::kExpect, Values::kContinue, true);
}

bool HttpUtil::isUnsupportedExpectation(const HttpMessage& message) {
  return hasExpectation(message) && !is100ContinueExpected(message);
}

void HttpUtil::set100ContinueExpected(HttpMessage& message, bool expected) {
  expected ? message.headers().set(Names::kExpect, Values::kContinue) : message.headers().remove(Names::kExpect);
}

std::optional<std::string> HttpUtil::getMimeType(const HttpMessage& message) {
  const std::optional<AsciiString> type = message.headers().get(Names::kContentType);
  if (!type) return std::nullopt;
  std::string_view parts = *type;
  return std::string(takeElement(parts, ';'));
}

std::optional<std::string> HttpUtil::getCharsetAsSequence(const HttpMessage& message) {
  const AsciiString type = message.headers().get(Names::kContentType, "");
  for (std::string_view parts = type; !parts.empty();) {
    std::string_view value = takeElement(parts, ';');
    if (!AsciiString::contentEqualsIgnoreCase(takeElement(value, '='), Values::kCharset)) continue;
    return std::string(unquote(trim(value)));
  }
  return std::nullopt;
}

}  // namespace netty
