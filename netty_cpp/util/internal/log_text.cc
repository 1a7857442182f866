#include "netty_cpp/util/internal/log_text.h"

#include "netty_cpp/util/format.h"

namespace netty::internal {

std::string escapedForLog(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (c == '\n') {
      escaped += "\n    ";
    } else if (byte < 0x20 || byte == 0x7f) {
      escaped += fmt::format("\\x{:02x}", byte);
    } else {
      escaped += c;
    }
  }
  return escaped;
}

}  // namespace netty::internal
