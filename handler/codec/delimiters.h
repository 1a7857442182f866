// Common arguments for DelimiterBasedFrameDecoder.
#pragma once

#include <string>
#include <vector>

#include "netty_cpp/util/requirements.h"

namespace netty {

class Delimiters {
 public:
  Delimiters() = delete;

  static std::vector<std::string> nulDelimiter() { return {std::string(1, '\0')}; }
  static std::vector<std::string> lineDelimiter() { return {"\r\n", "\n"}; }
};

}  // namespace netty
