#include "netty_cpp/handler/codec/http/internal/http_origin.h"

#include "absl/strings/ascii.h"
#include "netty_cpp/handler/codec/http/absolute_uri.h"
#include "netty_cpp/handler/codec/http/internal/http_syntax.h"
#include "netty_cpp/util/exceptions.h"

namespace netty::internal::http {

std::string canonicalOrigin(std::string_view text) {
  std::string origin = absl::AsciiStrToLower(absl::StripAsciiWhitespace({text.data(), text.size()}));
  if (origin == kNullOrigin) return origin;
  if (origin.ends_with('/')) origin.pop_back();
  const std::optional<AbsoluteUri> uri = AbsoluteUri::tryParse(origin);
  if (!uri || uri->authority.empty() || uri->userInfo || !uri->pathAndQuery.empty() ||
      origin.find_first_of("*#,") != origin.npos || !std::ranges::all_of(origin, absl::ascii_isgraph)) {
    throw IllegalArgumentException(
        excerpt(text) + " is not an origin, which is SCHEME://HOST[:PORT] in ASCII, with no " + "path or wildcard");
  }
  if (const std::optional<HttpScheme> scheme = uri->httpScheme()) {
    const std::string defaultPort = ":" + std::to_string(scheme->port());
    if (origin.ends_with(defaultPort)) origin.resize(origin.size() - defaultPort.size());
  }
  return origin;
}

}  // namespace netty::internal::http
