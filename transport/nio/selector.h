// Selector, the kernel's side of a NioEventLoop: which descriptors are ready. Implement it and SelectorProvider to run
// on something else, or to script a loop in a test.
//
// Only its loop calls it, but for wakeup(). It knows a key only as a tag: the loop keeps the keys, and moves them when
// it rebuilds the selector. Failures are thrown as IOException.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "netty_cpp/util/durations.h"
#include "netty_cpp/util/ref.h"

namespace netty {

class SelectionKey;

class Selector {
 public:
  // Interests are made of the first two. Events may carry the others whatever the interest.
  enum Flag : uint8_t { kReadable = 1, kWritable = 2, kHangUp = 4, kError = 8 };

  struct Event {
    SelectionKey* key;
    uint8_t flags;
  };
  struct Selection {
    std::span<const Event> events;  // Valid until the next select().
    bool woken = false;             // By wakeup().
    bool interrupted = false;       // By a signal.
  };

  virtual ~Selector() = default;

  // Readiness is reported for as long as it lasts. With no interest, a hang-up or an error must be reported only once.
  virtual void add(int fd, uint8_t interest, SelectionKey& key) = 0;
  virtual void modify(int fd, uint8_t interest, SelectionKey& key) = 0;
  virtual void remove(int fd) noexcept = 0;

  // Waits for an event, for at least `timeout`. Duration::max() means for ever.
  virtual Selection select(Duration timeout) = 0;
  Selection selectNow() { return select(Duration()); }
  // Ends the current select(), or else the next. Any thread.
  virtual void wakeup() noexcept = 0;
};

class SelectorProvider : public ReferenceCounted {
 public:
  // The system's: epoll on Linux, and kqueue on macOS and FreeBSD.
  static Ref<SelectorProvider> provider();

  // Any thread.
  virtual std::unique_ptr<Selector> openSelector() = 0;
};

}  // namespace netty
