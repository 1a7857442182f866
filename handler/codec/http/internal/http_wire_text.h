// How the encoders spell the parts of a message. Each put function gives the end of the text that it wrote. Internal.
#pragma once

#include <cstddef>
#include <string_view>

#include "netty_cpp/handler/codec/http/http_response_status.h"
#include "netty_cpp/handler/codec/http/http_version.h"
#include "netty_cpp/handler/codec/http/internal/http_syntax.h"

namespace netty::internal::http {

inline constexpr size_t kVersionSize = 8;

inline char* putVersion(char* out, HttpVersion version) {
  put(out, "HTTP/1.1");
  out[5] = static_cast<char>('0' + version.majorVersion());
  out[7] = static_cast<char>('0' + version.minorVersion());
  return out + kVersionSize;
}

// The size leaves out the line's CRLF, which putStatusLine() does not write.
inline size_t sizeOfStatusLine(const HttpResponseStatus& status) {
  return std::string_view("HTTP/1.1 200 ").size() + status.reasonPhrase().view().size();
}

[[gnu::always_inline]] inline char* putStatusLine(char* out, HttpVersion version, const HttpResponseStatus& status) {
  const StatusCodeText code = status.codeText();
  return put(put(put(putVersion(out, version), " "), {code.chars.data(), code.chars.size()}), status.reasonPhrase());
}

// Writes all that follows the text of a first line: its CRLF, the header lines, the empty line and the body.
[[gnu::always_inline]] inline char* putAfterFirstLine(char* out, std::string_view fields, std::string_view body) {
  return put(put(put(put(out, kCrlf), fields), kCrlf), body);
}

}  // namespace netty::internal::http
