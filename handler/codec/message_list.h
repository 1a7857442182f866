// MessageList, Java's `List<Object> out`: where a decoder or an encoder puts what it produces. It owns its messages,
// and lasts for one call. The first few need no allocation.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <new>
#include <utility>
#include <vector>

#include "netty_cpp/transport/message.h"

namespace netty {
namespace internal {

struct MessageListAccess;

}  // namespace internal

class MessageList {
 public:
  MessageList() noexcept {}  // NOLINT(modernize-use-equals-default): spares zeroing the storage.
  MessageList(const MessageList&) = delete;

  // Throws NullPointerException for a null message.
  void add(Message&& msg) {
    if (msg && end_ < kInline) [[likely]] {
      std::construct_at(&inline_[end_++], std::move(msg));  // Over a null one, which has nothing to destroy.
    } else {
      addSlowly(std::move(msg));
    }
  }

  int32_t size() const noexcept { return end_ - begin_; }
  bool isEmpty() const noexcept { return end_ == begin_; }
  // Throws IndexOutOfBoundsException. Valid until the list changes.
  Message& get(int32_t index);
  void clear() {
    while (!isEmpty()) poll();
  }

  // Removes the first message. Null if there is none.
  Message poll() noexcept {
    if (isEmpty()) return {};
    return takeFirst();
  }

 private:
  friend struct internal::MessageListAccess;

  static constexpr int32_t kInline = 4;

  Message&& takeFirst() noexcept {
    Message& first = slot(begin_++);
    if (isEmpty()) begin_ = end_ = 0;
    return std::move(first);
  }

  Message& slot(int32_t index) noexcept { return index < kInline ? inline_[index] : overflow_[index - kInline]; }
  void addSlowly(Message&& msg);

  int32_t begin_ = 0;
  int32_t end_ = 0;
  std::array<Message, kInline> inline_;
  std::vector<Message> overflow_;
};

namespace internal {

// For the codec bases, whose every message would otherwise be moved twice more.
struct MessageListAccess {
  // Removes the first message of a list that is not empty. It must be moved from before the list is used again.
  static Message&& takeFirst(MessageList& list) noexcept { return list.takeFirst(); }

  // Adds what `produce()` gives, unless that is null. It must leave the list alone.
  template <class Produce>
  [[gnu::always_inline]] static void addResultOf(MessageList& list, Produce produce) {
    if (list.end_ >= MessageList::kInline) [[unlikely]] {
      if (Message result = produce()) list.addSlowly(std::move(result));
      return;
    }
    Message* slot = &list.inline_[list.end_];
    try {
      if (*::new (slot) Message(produce())) ++list.end_;
    } catch (...) {
      std::construct_at(slot);  // A result that was built in place has been destroyed there.
      throw;
    }
  }
};

}  // namespace internal
}  // namespace netty
