// StackTrace, the calls that were under way at one moment. It is a value, and any thread may print it. Internal.
#pragma once

#include <string>
#include <vector>

#include "netty_cpp/util/requirements.h"

namespace netty::internal {

class StackTrace {
 public:
  // Of the calling function, without its `skipped` innermost frames.
  static StackTrace capture(int skipped = 0);

  bool isEmpty() const { return frames_.empty(); }
  // A line for each frame, the innermost first. Each starts with a line feed.
  std::string toString() const;

 private:
  std::vector<void*> frames_;
};

// Where the calling thread threw this exception object, if that has been recorded. //netty_cpp/util/throw_stacks sets
// the source.
using ThrowStackSource = StackTrace (*)(const void* exception);
void setThrowStackSource(ThrowStackSource source);
StackTrace stackOfThrow(const void* exception);

}  // namespace netty::internal
