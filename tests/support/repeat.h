#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace netty::test {

inline std::string repeat(std::string_view text, size_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

}  // namespace netty::test
