#include "netty_cpp/tests/fuzz/oracle.h"

#include <algorithm>
#include <stdexcept>

#include "absl/strings/escaping.h"

namespace netty::fuzz {

void require(bool holds, std::string_view rule) {
  if (!holds) throw std::logic_error("broken rule: " + std::string(rule));
}

void requireSame(std::string_view expected, std::string_view actual, std::string_view rule) {
  if (expected == actual) return;
  require(false, std::string(rule) + "\n  expected: " + absl::CHexEscape(std::string(expected)) +
                     "\n    actual: " + absl::CHexEscape(std::string(actual)));
}

void requireSameSteps(const Transcript& expected, const Transcript& actual, std::string_view rule) {
  const auto [left, right] = std::ranges::mismatch(expected, actual);
  requireSame(left == expected.end() ? "no more" : "step " + *left,
              right == actual.end() ? "no more" : "step " + *right, rule);
}

}  // namespace netty::fuzz
