#include "netty_cpp/util/throw_stacks/throw_stacks.h"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <new>
#include <type_traits>

#include "absl/base/config.h"
#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/internal/stack_trace.h"

namespace netty {
namespace {

// Destructors that run while an exception unwinds may throw and catch others, so one record would not do.
struct RecentThrows {
  struct Record {
    const void* exception = nullptr;
    internal::StackTrace stack;
  };
  ~RecentThrows() { isGone = true; }

  static inline constinit thread_local bool isGone = false;
  std::array<Record, 4> records;  // The newest first.
};

constinit std::atomic<bool> recordsThrows = false;
thread_local RecentThrows recentThrows;

[[gnu::noinline]] void recordThrow(const void* exception) noexcept {
  // Capturing allocates, and so can throw, which comes here again.
  static constinit thread_local bool isRecording = false;
  if (!recordsThrows.load(std::memory_order_relaxed) || isRecording || RecentThrows::isGone) return;
  isRecording = true;
  auto& records = recentThrows.records;
  std::shift_right(records.begin(), records.end(), 1);
  records.front() = {exception, {}};
  try {
    records.front().stack = internal::StackTrace::capture(/*skipped=*/2);
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the exception goes on without a stack.
  }
  isRecording = false;
}

internal::StackTrace findThrow(const void* exception) {
  if (RecentThrows::isGone) return {};
  const auto found = std::ranges::find(recentThrows.records, exception, &RecentThrows::Record::exception);
  return found != recentThrows.records.end() ? found->stack : internal::StackTrace();
}

}  // namespace

// Compilers disagree on the C declaration of this function of the Itanium ABI, so it is given its symbol by a label.
// The definition is weak, and gives way to a runtime that is linked statically. Clang links AddressSanitizer's own weak
// one first, so there it must be strong.
#ifdef ABSL_HAVE_ADDRESS_SANITIZER
#define NETTY_WEAK
#else
#define NETTY_WEAK gnu::weak
#endif
#define NETTY_TEXT(prefix) #prefix
#define NETTY_SYMBOL(prefix, name) NETTY_TEXT(prefix) name
[[noreturn, NETTY_WEAK]] void throwAndRecord(void* exception, void* type,
                                             void (*destroy)(void*)) __asm__(NETTY_SYMBOL(__USER_LABEL_PREFIX__,
                                                                                          "__cxa_throw"));

void throwAndRecord(void* exception, void* type, void (*destroy)(void*)) {
  static const auto runtime = reinterpret_cast<decltype(&throwAndRecord)>(dlsym(RTLD_NEXT, "__cxa_throw"));
  recordThrow(exception);
  runtime(exception, type, destroy);
  std::abort();
}

void ThrowStacks::setEnabled(bool enabled) {
  recordsThrows = enabled;
  internal::setThrowStackSource(enabled ? &findThrow : nullptr);
  if (!enabled) return;
  try {
    throw UnsupportedOperationException("throws cannot be recorded unless the C++ runtime is a shared library");
  } catch (const UnsupportedOperationException& probe) {
    if (findThrow(&probe).isEmpty()) throw;
  }
}

}  // namespace netty
