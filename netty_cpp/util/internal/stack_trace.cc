#include "netty_cpp/util/internal/stack_trace.h"

#include <unwind.h>

#include <atomic>
#include <cstdint>

#include "absl/debugging/symbolize.h"
#include "netty_cpp/util/format.h"

namespace netty::internal {
namespace {

constexpr size_t kMaxFrames = 32;

constinit std::atomic<ThrowStackSource> throwStackSource = nullptr;

}  // namespace

// Abseil's own walk needs frame pointers, which the system's C++ library lacks. The tables for exceptions cover it all.
[[gnu::noinline]] StackTrace StackTrace::capture(int skipped) {
  struct Walk {
    int toSkip;
    StackTrace trace;
  } walk{skipped + 1, {}};
  walk.trace.frames_.reserve(kMaxFrames);
  _Unwind_Backtrace(
      [](_Unwind_Context* frame, void* argument) {
        Walk& walk = *static_cast<Walk*>(argument);
        const uintptr_t next = _Unwind_GetIP(frame);
        // A return address may lie in the next function, so the call just before it is kept.
        if (next != 0 && walk.toSkip-- <= 0) walk.trace.frames_.push_back(reinterpret_cast<void*>(next - 1));
        return walk.trace.frames_.size() < kMaxFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
      },
      &walk);
  return walk.trace;
}

std::string StackTrace::toString() const {
  std::string text;
  for (void* frame : frames_) {
    char name[1024];
    text += fmt::format("\nat {} ({})", absl::Symbolize(frame, name, sizeof name) ? name : "?", frame);
  }
  return text;
}

void setThrowStackSource(ThrowStackSource source) { throwStackSource = source; }

StackTrace stackOfThrow(const void* exception) {
  const ThrowStackSource source = throwStackSource.load();
  return source != nullptr ? source(exception) : StackTrace();
}

}  // namespace netty::internal
