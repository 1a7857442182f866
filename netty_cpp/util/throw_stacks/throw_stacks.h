// ThrowStacks records where exceptions are thrown, so that the log of an unhandled one has its stack.
//
//   ThrowStacks::setEnabled(true);
//
// It covers every std::exception, the standard library's too, and adds a few microseconds to each throw. Failures that
// travel as values, as a peer's reset does, are never thrown and cost nothing. Any thread may call it.
//
// A program that links this target passes each throw through it on the way to the C++ runtime.
#pragma once

#include "netty_cpp/util/requirements.h"

namespace netty {

class ThrowStacks {
 public:
  ThrowStacks() = delete;

  // Throws UnsupportedOperationException if the program's throws do not come here, as when the C++ runtime is linked
  // statically.
  static void setEnabled(bool enabled);
};

}  // namespace netty
