// The KernelQueue that calls the system. No other file includes <sys/event.h>, which macOS and FreeBSD have, and which
// is on the include path elsewhere only if the flag //:kqueue names a library that supplies it.
#include "netty_cpp/transport/nio/kqueue_selector/kqueue_provider.h"

#if __has_include(<sys/event.h>)

#include <fcntl.h>
#include <sys/event.h>
#include <unistd.h>

#include <array>
#include <cassert>
#include <cerrno>
#include <ctime>

#include "netty_cpp/transport/nio/kqueue_selector/kqueue_selector.h"
#include "netty_cpp/util/exceptions.h"

namespace netty::internal {
namespace {

using NativeEvent = struct ::kevent;

NativeEvent toNative(const KEvent& change) {
  NativeEvent native{};
  native.ident = change.ident;
  native.filter = change.filter == KEvent::Filter::kRead    ? EVFILT_READ
                  : change.filter == KEvent::Filter::kWrite ? EVFILT_WRITE
                                                            : EVFILT_USER;
  native.flags = EV_RECEIPT;
  if ((change.flags & KEvent::kAdd) != 0) native.flags |= EV_ADD;
  if ((change.flags & KEvent::kDelete) != 0) native.flags |= EV_DELETE;
  if ((change.flags & KEvent::kClear) != 0) native.flags |= EV_CLEAR;
  if ((change.flags & KEvent::kTrigger) != 0) native.fflags = NOTE_TRIGGER;
  return native;
}

KEvent fromNative(const NativeEvent& native) {
  KEvent event{.ident = static_cast<int>(native.ident), .fflags = native.fflags, .data = native.data};
  event.filter = native.filter == EVFILT_READ    ? KEvent::Filter::kRead
                 : native.filter == EVFILT_WRITE ? KEvent::Filter::kWrite
                                                 : KEvent::Filter::kUser;
  if ((native.flags & EV_EOF) != 0) event.flags |= KEvent::kEof;
  if ((native.flags & EV_ERROR) != 0) event.flags |= KEvent::kError;
  return event;
}

class SystemQueue final : public KernelQueue {
 public:
  SystemQueue() : fd_(::kqueue()) {
    if (fd_ < 0) throw IOException("kqueue()", {errno, std::generic_category()});
    ::fcntl(fd_, F_SETFD, FD_CLOEXEC);
  }
  SystemQueue(const SystemQueue&) = delete;
  // In a child process the descriptor's number is free, and may have gone to another file.
  ~SystemQueue() override {
    if (!isLostToFork()) ::close(fd_);
  }

  int change(std::span<KEvent> changes) noexcept override {
    assert(changes.size() <= kMaxChanges);
    std::array<NativeEvent, kMaxChanges> native{};
    for (size_t i = 0; i < changes.size(); ++i) native[i] = toNative(changes[i]);
    const int size = static_cast<int>(changes.size());
    const timespec noWait{};
    return copyOut(::kevent(fd_, native.data(), size, native.data(), size, &noWait), native, changes);
  }

  int wait(std::span<KEvent> events, Duration timeout) noexcept override {
    assert(events.size() <= kMaxEvents);
    constexpr int64_t kNanosPerSecond = 1'000'000'000;
    timespec limit{};
    limit.tv_sec = timeout.count() / kNanosPerSecond;
    limit.tv_nsec = timeout.count() % kNanosPerSecond;
    const int count = ::kevent(fd_, nullptr, 0, ready_.data(), static_cast<int>(events.size()),
                               timeout == Duration::max() ? nullptr : &limit);
    return copyOut(count, ready_, events);
  }

  bool isLostToFork() const noexcept override { return ::getpid() != owner_; }

 private:
  static int copyOut(int count, std::span<const NativeEvent> from, std::span<KEvent> to) {
    if (count < 0) return -errno;
    for (int i = 0; i < count; ++i) to[i] = fromNative(from[i]);
    return count;
  }

  const pid_t owner_ = ::getpid();
  const int fd_;
  std::array<NativeEvent, kMaxEvents> ready_;
};

class KQueueSelectorProvider final : public SelectorProvider {
 public:
  std::unique_ptr<Selector> openSelector() override {
    return newKQueueSelector([] { return std::make_unique<SystemQueue>(); });
  }
};

}  // namespace

Ref<SelectorProvider> kqueueSelectorProvider() { return make<KQueueSelectorProvider>(); }

}  // namespace netty::internal

#else

netty::Ref<netty::SelectorProvider> netty::internal::kqueueSelectorProvider() { return nullptr; }

#endif
