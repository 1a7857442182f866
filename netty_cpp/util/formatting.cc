#include "netty_cpp/util/formatting.h"

namespace netty::internal {

fmt::format_context::iterator TextFormatter::formatText(std::string_view text, fmt::format_context& context) const {
  return fmt::vformat_to(context.out(), "{:" + std::string(options_) + "}", fmt::make_format_args(text));
}

}  // namespace netty::internal
