#include "netty_cpp/util/formatting.h"

#include <algorithm>

namespace netty::internal {

fmt::format_context::iterator TextFormatter::formatText(std::string_view text, fmt::format_context& context) const {
  // This avoids vformat_to(): clang and g++ mangle its name in fmt 9 differently, and g++ built the system's library.
  const std::string formatted = fmt::vformat("{:" + std::string(options_) + "}", fmt::make_format_args(text));
  return std::copy(formatted.begin(), formatted.end(), context.out());
}

}  // namespace netty::internal
