// Checks an exception's type and message in one comparison.
//
//   EXPECT_EQ(thrownBy([] { InetSocketAddress(-1); }), "IllegalArgumentException: port -1 is not in 0 to 65535");
#pragma once

#include <string>

#include "netty_cpp/util/throwable.h"

namespace netty::test {

// Throwable::toString() of what the callable throws, or "nothing".
template <class Callable>
std::string thrownBy(Callable callable) {
  try {
    callable();
  } catch (...) {
    return Throwable::current().toString();
  }
  return "nothing";
}

}  // namespace netty::test
