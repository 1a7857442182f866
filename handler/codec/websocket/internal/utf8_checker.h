// Utf8Checker checks that a text is UTF-8 (RFC 3629), wherever its pieces are cut. Internal.
#pragma once

#include <cstdint>
#include <string_view>

#include "netty_cpp/util/requirements.h"

namespace netty::internal {

class Utf8Checker {
 public:
  // False if no valid text goes on like this. The checker is then of no further use.
  bool accept(std::string_view bytes);
  // The same, without vectors.
  bool acceptByteByByte(std::string_view bytes);
  bool isInCharacter() const { return missing_ > 0; }

 private:
  bool acceptByte(uint8_t byte);

  // How many bytes the present character still needs, and the range of the next.
  uint8_t missing_ = 0;
  uint8_t lowest_ = 0;
  uint8_t highest_ = 0;
};

}  // namespace netty::internal
