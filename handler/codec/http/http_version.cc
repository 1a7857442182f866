#include "netty_cpp/handler/codec/http/http_version.h"

#include "absl/strings/ascii.h"
#include "netty_cpp/handler/codec/http/internal/http_syntax.h"
#include "netty_cpp/util/exceptions.h"

namespace netty {

using namespace internal::http;

std::optional<HttpVersion> HttpVersion::tryParse(std::string_view text) {
  if (text.size() != 8 || !text.starts_with("HTTP/") || !isDigit(text[5]) || text[6] != '.' || !isDigit(text[7])) {
    return std::nullopt;
  }
  return HttpVersion(text[5], text[7]);
}

HttpVersion HttpVersion::valueOf(std::string_view text) {
  if (const std::optional<HttpVersion> version = tryParse(absl::AsciiStrToUpper(std::string(trim(text)))))
    return *version;
  throw IllegalArgumentException(excerpt(text) + " is not an HTTP version");
}

}  // namespace netty
