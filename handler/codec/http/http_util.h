// HttpUtil: reads and sets the headers that say how long a message is, and whether its connection lasts.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/http_header_values.h"
#include "netty_cpp/handler/codec/http/http_message.h"

namespace netty {

class HttpUtil {
 public:
  HttpUtil() = delete;

  // By the Connection header, or else by the message's version.
  static bool isKeepAlive(const HttpMessage& message) {
    const HttpHeaders& headers = message.headers();
    if (headers.summary().hasConnectionOptions()) return optionsKeepAlive(message);
    return message.protocolVersion().isKeepAliveDefault() || headers.contains(HttpHeaderNames::kConnection);
  }
  // Keeps the header's other options, such as "upgrade".
  static void setKeepAlive(HttpMessage& message, bool keepAlive);

  // Both throw IllegalArgumentException if the header is not a length, and the first also if there is none.
  static int64_t getContentLength(const HttpMessage& message);
  static int64_t getContentLength(const HttpMessage& message, int64_t defaultValue);
  static void setContentLength(HttpMessage& message, int64_t length);
  static bool isContentLengthSet(const HttpMessage& message) {
    return message.headers().contains(HttpHeaderNames::kContentLength);
  }

  static bool isTransferEncodingChunked(const HttpMessage& message) {
    return message.headers().containsValue(HttpHeaderNames::kTransferEncoding, HttpHeaderValues::kChunked, true);
  }
  // Keeps other codings. Turning it on removes Content-Length.
  static void setTransferEncodingChunked(HttpMessage& message, bool chunked);

  // Only a request of HTTP/1.1 or later can expect anything.
  static bool is100ContinueExpected(const HttpMessage& message) {
    return message.headers().contains(HttpHeaderNames::kExpect) && expectsContinue(message);
  }
  static bool isUnsupportedExpectation(const HttpMessage& message);
  static void set100ContinueExpected(HttpMessage& message, bool expected);

  // Parts of Content-Type: "text/html" and "utf-8" of `text/html; charset="utf-8"`.
  static std::optional<std::string> getMimeType(const HttpMessage& message);
  static std::optional<std::string> getCharsetAsSequence(const HttpMessage& message);

 private:
  static bool optionsKeepAlive(const HttpMessage& message);
  static bool expectsContinue(const HttpMessage& message);
};

}  // namespace netty
