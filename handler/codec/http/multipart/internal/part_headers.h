// The headers of a form and of its parts, as browsers and libraries write them. Internal. What is malformed throws
// ErrorDataDecoderException.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "netty_cpp/util/charset_util.h"

namespace netty::internal {

// Nothing if it is none of CharsetUtil's.
std::optional<Charset> charsetNamed(std::string_view name);
std::string_view nameOfCharset(Charset charset);
// Names stand among ASCII delimiters, so in a form that is in UTF-16 they are UTF-8.
inline Charset charsetOfNames(Charset ofValues) { return ofValues >= Charset::kUtf16 ? Charset::kUtf8 : ofValues; }

// A name or a filename in quotes, escaped so that it ends nowhere else.
std::string quoteName(std::string_view name);

// Each member is empty if the header lacks it.
struct ContentType {
  ContentType() = default;
  explicit ContentType(std::string_view value);

  std::string name;
  std::string charset;
  std::string boundary;
};

struct PartHeaders {
  // `lines` each end with LF or CRLF. The names become UTF-8.
  PartHeaders(std::string_view lines, Charset charset);

  std::optional<std::string> name;
  std::optional<std::string> filename;
  ContentType type;
  std::string_view transferEncoding = "7bit";  // It is static.
  int64_t length = 0;
};

}  // namespace netty::internal
