// Keeps a peer's text from posing as an entry of a log.
#pragma once

#include <string>
#include <string_view>

#include "netty_cpp/util/requirements.h"

namespace netty::internal {

// Indents every line after the first, and writes other control characters as escapes.
std::string escapedForLog(std::string_view text);

}  // namespace netty::internal
