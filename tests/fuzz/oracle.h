// How a target says what must hold. These throw std::logic_error, so a handler must not call them: the pipeline would
// catch it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "netty_cpp/util/exceptions.h"

namespace netty::fuzz {

// What happened, one step to a line.
using Transcript = std::vector<std::string>;

void require(bool holds, std::string_view rule);
void requireSame(std::string_view expected, std::string_view actual, std::string_view rule);
void requireSameSteps(const Transcript& expected, const Transcript& actual, std::string_view rule);

// What `parse` gives, or nothing if it refuses its input in the proper way.
template <class Parse>
auto unlessRefused(Parse parse) -> std::optional<decltype(parse())> {
  try {
    return parse();
  } catch (const IllegalArgumentException&) {
    return std::nullopt;
  }
}

}  // namespace netty::fuzz
