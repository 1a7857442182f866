#include "netty_cpp/handler/codec/http/cookie.h"

#include "absl/strings/escaping.h"
#include "netty_cpp/util/format.h"

namespace netty {

std::string Cookie::toString() const {
  return fmt::format("Cookie(name: {}, domain: {}, path: {})", absl::CEscape(name_), absl::CEscape(domain_),
                     absl::CEscape(path_));
}

}  // namespace netty
