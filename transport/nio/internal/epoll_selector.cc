// The system's Selector on Linux.
#ifdef __linux__

#include <sys/epoll.h>
#include <sys/eventfd.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "netty_cpp/transport/nio/selector.h"
#include "netty_cpp/transport/unix/file_descriptor.h"
#include "netty_cpp/util/exceptions.h"

namespace netty {
namespace {

int checked(int result, std::string_view call) {
  if (result < 0) throw IOException(call, {errno, std::generic_category()});
  return result;
}

class EpollSelector final : public Selector {
 public:
  // The eventfd is edge-triggered, so each write to it is one event, and it never has to be read.
  EpollSelector() { control(EPOLL_CTL_ADD, wakeups_.intValue(), EPOLLIN | EPOLLET, nullptr); }

  void add(int fd, uint8_t interest, SelectionKey& key) override { control(EPOLL_CTL_ADD, fd, maskOf(interest), &key); }
  void modify(int fd, uint8_t interest, SelectionKey& key) override {
    control(EPOLL_CTL_MOD, fd, maskOf(interest), &key);
  }
  // Closing the descriptor would not do: a copy of it, as in a child process, would keep it in the set.
  void remove(int fd) noexcept override { ::epoll_ctl(epoll_.intValue(), EPOLL_CTL_DEL, fd, nullptr); }

  Selection select(Duration timeout) override {
    const int count = ::epoll_wait(epoll_.intValue(), native_.data(), kMaxEvents, millisOf(timeout));
    if (count < 0 && errno == EINTR) return {.events = {}, .interrupted = true};
    Selection selection;
    size_t size = 0;
    for (const epoll_event& event : std::span(native_.data(), checked(count, "epoll_wait()"))) {
      if (auto* key = static_cast<SelectionKey*>(event.data.ptr)) {
        events_[size++] = {key, flagsOf(event.events)};
      } else {
        selection.woken = true;
      }
    }
    selection.events = {events_.data(), size};
    return selection;
  }

  void wakeup() noexcept override { ::eventfd_write(wakeups_.intValue(), 1); }

 private:
  // With more ready than this, epoll hands them out in turn.
  static constexpr int kMaxEvents = 1024;

  // Hang-ups and errors cannot be masked, so only edge-triggering keeps them from spinning the loop.
  static uint32_t maskOf(uint8_t interest) {
    if (interest == 0) return EPOLLET;
    return ((interest & kReadable) != 0 ? EPOLLIN : 0U) | ((interest & kWritable) != 0 ? EPOLLOUT : 0U);
  }

  static uint8_t flagsOf(uint32_t mask) {
    return ((mask & EPOLLIN) != 0 ? kReadable : 0) | ((mask & EPOLLOUT) != 0 ? kWritable : 0) |
           ((mask & EPOLLHUP) != 0 ? kHangUp : 0) | ((mask & EPOLLERR) != 0 ? kError : 0);
  }

  static int millisOf(Duration timeout) {
    if (timeout == Duration::max()) return -1;
    return static_cast<int>(std::clamp<int64_t>(
        std::chrono::ceil<std::chrono::milliseconds>(std::chrono::nanoseconds(timeout)).count(), 0, INT32_MAX));
  }

  void control(int operation, int fd, uint32_t mask, SelectionKey* key) {
    epoll_event event{.events = mask, .data = {.ptr = key}};
    checked(::epoll_ctl(epoll_.intValue(), operation, fd, &event), "epoll_ctl()");
  }

  const FileDescriptor epoll_{checked(::epoll_create1(EPOLL_CLOEXEC), "epoll_create1()")};
  const FileDescriptor wakeups_{checked(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "eventfd()")};
  std::array<epoll_event, kMaxEvents> native_;
  std::array<Event, kMaxEvents> events_;
};

class EpollSelectorProvider final : public SelectorProvider {
 public:
  std::unique_ptr<Selector> openSelector() override { return std::make_unique<EpollSelector>(); }
};

}  // namespace

Ref<SelectorProvider> SelectorProvider::provider() { return make<EpollSelectorProvider>(); }

}  // namespace netty

#endif
