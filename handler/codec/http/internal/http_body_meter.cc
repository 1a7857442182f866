#include "netty_cpp/handler/codec/http/internal/http_body_meter.h"

#include "netty_cpp/handler/codec/codec_exceptions.h"
#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/internal/http_scan.h"
#include "netty_cpp/util/format.h"

namespace netty::internal {

using namespace http;

// Every message passes here, so it reads the lines itself instead of asking the headers for copies of values.
HttpBodyMeter::HttpBodyMeter(const HttpHeaders& headers, HttpBodyRule rule) {
  if (rule == HttpBodyRule::kLeftOut) return;
  hasHeader_ = headers.contains(HttpHeaderNames::kContentLength);
  if (!hasHeader_) {
    declared_ = rule == HttpBodyRule::kDeclaredOrNone ? 0 : kAny;
    return;
  }
  mayBeLeftOut_ = rule == HttpBodyRule::kPerhapsLeftOut;
  constexpr size_t kNameSize = HttpHeaderNames::kContentLength.size();
  const std::string_view lines = headers.wireText();
  for (size_t start = 0, lineFeed = 0; start < lines.size(); start = lineFeed + 1) {
    lineFeed = findFirst<LineFeed>(lines, start);
    const char* line = lines.data() + start;
    if (lineFeed - start <= kNameSize || line[kNameSize] != ':' || !spells({line, kNameSize}, "content-length"))
      continue;
    const int64_t length = parseUnsigned(trim({line + kNameSize + 1, &lines[lineFeed - 1]})).value_or(kUnreadable);
    declared_ = declared_ == kAny || declared_ == length ? length : kUnreadable;
  }
}

void HttpBodyMeter::refuse() const {
  if (declared_ == kUnreadable) throw EncoderException("the message's Content-Length is not one length");
  if (!hasHeader_)
    throw EncoderException("a request that has a body needs Content-Length or chunked Transfer-Encoding");
  throw EncoderException(fmt::format("the body has {}{} bytes, but its Content-Length is {}",
                                     counted_ > declared_ ? "at least " : "", counted_, declared_));
}

}  // namespace netty::internal
