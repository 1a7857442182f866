// KernelQueue, the seam between KQueueSelector and kqueue(2). It has the shape of kevent() but none of the system's
// types, so the selector compiles on any system, and a test can script the kernel's answers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "netty_cpp/util/durations.h"

namespace netty::internal {

// The parts of `struct kevent` that the selector uses.
struct KEvent {
  enum class Filter : uint8_t { kRead, kWrite, kUser };
  // EV_ADD, EV_DELETE, EV_CLEAR, EV_EOF and EV_ERROR. kTrigger stands for NOTE_TRIGGER in the filter's flags.
  enum Flag : uint8_t { kAdd = 1, kDelete = 2, kClear = 4, kEof = 8, kError = 16, kTrigger = 32 };

  int ident = 0;
  Filter filter = Filter::kRead;
  uint8_t flags = 0;
  uint32_t fflags = 0;  // With kEof, the socket's error or zero.
  int64_t data = 0;     // With kError, the error number or zero. Otherwise the number of bytes that can be moved.

  bool operator==(const KEvent&) const = default;
};

// One open kqueue. The calls return what kevent() does, except that a failure is the negated error number.
class KernelQueue {
 public:
  static constexpr size_t kMaxChanges = 4;
  static constexpr size_t kMaxEvents = 1024;

  virtual ~KernelQueue() = default;

  // Applies the changes in order with EV_RECEIPT, so no pending event is taken. Each change is overwritten by its
  // receipt, which has kError. Any thread may call it, even during wait().
  virtual int change(std::span<KEvent> changes) noexcept = 0;
  // Fills `events` from the front. Duration::max() means for ever. One thread at a time may call it.
  virtual int wait(std::span<KEvent> events, Duration timeout) noexcept = 0;
  // True in a child of the process that opened the queue, since fork() does not pass a kqueue on.
  virtual bool isLostToFork() const noexcept = 0;
};

}  // namespace netty::internal
