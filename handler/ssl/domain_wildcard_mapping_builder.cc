#include "netty_cpp/handler/ssl/domain_wildcard_mapping_builder.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "netty_cpp/util/exceptions.h"

namespace netty::internal {

std::string canonicalHostName(std::string_view name) {
  return absl::AsciiStrToLower(absl::StripSuffix(absl::StripAsciiWhitespace({name.data(), name.size()}), "."));
}

std::string canonicalHostPattern(std::string_view pattern) {
  std::string canonical = canonicalHostName(pattern);
  const absl::string_view name = absl::StripPrefix(canonical, "*.");
  if (name.empty() || name[0] == '.' || name.find('*') != name.npos ||
      !std::ranges::all_of(name, absl::ascii_isgraph)) {
    throw IllegalArgumentException("'" + std::string(pattern) + "' is not an ASCII host name, or one after '*.'");
  }
  return canonical;
}

}  // namespace netty::internal
