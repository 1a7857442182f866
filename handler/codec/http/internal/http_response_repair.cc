#include "netty_cpp/handler/codec/http/internal/http_response_repair.h"

#include <vector>

#include "netty_cpp/handler/codec/http/http_util.h"
#include "netty_cpp/handler/codec/http/internal/http_line_parser.h"
#include "netty_cpp/handler/codec/http/internal/http_syntax.h"

namespace netty::internal {

using namespace http;

HttpHeaders HttpResponseRepair::unfold(std::string_view lines) {
  const auto takeLine = [&] {
    const std::string_view line = lines.substr(0, lines.find('\r'));
    lines.remove_prefix(line.size() + kCrlf.size());
    return line;
  };
  HttpHeaders headers;
  while (!lines.empty()) {
    std::string_view line = takeLine();
    bool isIrregular = line[tokenLength(line)] != ':';
    const std::string_view name = takeElement(line, ':');
    std::string value(trim(line));
    for (; !lines.empty() && isBlank(lines.front()); isIrregular = true) value.append(" ").append(trim(takeLine()));
    headers.add(name, value);
    framing_.inDoubt |= isIrregular && (bitOfName(name) & (kContentLengthBit | kTransferEncodingBit)) != 0;
  }
  return headers;
}

Throwable HttpResponseRepair::readFraming(const HttpHeaders& headers) {
  int64_t length = -1;
  for (const AsciiString& value : headers.getAll(HttpHeaderNames::kContentLength)) {
    if (Throwable fault = parseContentLength(value, length)) return fault;
    framing_.length = length;
  }
  for (const AsciiString& value : headers.getAll(HttpHeaderNames::kTransferEncoding)) {
    framing_.inDoubt |= framing_.length.has_value();
    for (std::string_view list = value; !list.empty();) {
      const std::string_view coding = takeElement(list);
      if (coding.empty()) continue;
      const bool isChunked = AsciiString::contentEqualsIgnoreCase(coding, HttpHeaderValues::kChunked);
      if (isChunked || AsciiString::contentEqualsIgnoreCase(coding, HttpHeaderValues::kIdentity)) {
        framing_.inDoubt |= framing_.chunked;
        framing_.chunked |= isChunked;
      } else if (Throwable fault = parseCoding(coding, framing_.chunked)) {
        return fault;
      } else {
        otherCodings_.append(otherCodings_.empty() ? "" : ", ").append(coding);
      }
    }
  }
  return {};
}

HttpFraming HttpResponseRepair::settle(HttpMessage& response, bool hasBody) const {
  HttpHeaders& headers = response.headers();
  const bool isOld = response.protocolVersion() == HttpVersion::kHttp10;
  // A coding cannot stand beside a length, so a body that has both is passed on as a chunked one.
  const bool saysChunked = hasBody && (framing_.chunked || (framing_.length && !otherCodings_.empty()));
  std::string codings = otherCodings_;
  if (saysChunked) codings.append(codings.empty() ? "" : ", ").append(HttpHeaderValues::kChunked);
  if (codings.empty()) {
    headers.remove(HttpHeaderNames::kTransferEncoding);
  } else {
    const std::vector<AsciiString> named = headers.getAll(HttpHeaderNames::kTransferEncoding);
    if (named.size() != 1 || !named.front().contentEqualsIgnoreCase(codings))
      headers.set(HttpHeaderNames::kTransferEncoding, codings);
    headers.remove(HttpHeaderNames::kContentLength);
  }
  if (!hasBody) return {};
  HttpFraming framing = framing_;
  framing.inDoubt |= isOld && framing.chunked;
  if (framing.inDoubt) {
    // HTTP/1.0 has no chunks. Without them the next reader could not tell a body that was cut short from a whole one.
    if (isOld) response.setProtocolVersion(HttpVersion::kHttp11);
    HttpUtil::setKeepAlive(response, false);
  }
  return framing;
}

}  // namespace netty::internal
