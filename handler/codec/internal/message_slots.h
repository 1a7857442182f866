// MessageSlots, the queue behind a MessageList. The codec bases use it directly, because MessageList's own methods
// would move every message twice more. Internal.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <new>
#include <utility>
#include <vector>

#include "netty_cpp/transport/message.h"

namespace netty::internal {

class MessageSlots {
 public:
  MessageSlots() noexcept {}  // NOLINT(modernize-use-equals-default): spares zeroing the storage.
  MessageSlots(const MessageSlots&) = delete;

  int32_t size() const noexcept { return end_ - begin_; }
  bool isEmpty() const noexcept { return end_ == begin_; }
  // The index must be below size().
  Message& at(int32_t index) noexcept { return slot(begin_ + index); }

  // Throws NullPointerException for a null message.
  void add(Message&& msg) {
    if (msg && end_ < kInline) [[likely]] {
      std::construct_at(&inline_[end_++], std::move(msg));  // The slot's null message has nothing to destroy.
    } else {
      addSlowly(std::move(msg));
    }
  }

  // Adds the message that `produce()` gives, unless the message is null. `produce()` must leave this queue alone.
  template <class Produce>
  [[gnu::always_inline]] void addResultOf(Produce produce) {
    if (end_ >= kInline) [[unlikely]] {
      if (Message result = produce()) addSlowly(std::move(result));
      return;
    }
    Message* next = &inline_[end_];
    try {
      if (*::new (next) Message(produce())) ++end_;
    } catch (...) {
      std::construct_at(next);  // A result that was built in the slot has been destroyed there.
      throw;
    }
  }

  // Removes the first message of a queue that is not empty. The caller must move from the result before it uses the
  // queue again.
  Message&& takeFirst() noexcept {
    Message& first = slot(begin_++);
    if (isEmpty()) begin_ = end_ = 0;
    return std::move(first);
  }

 private:
  static constexpr int32_t kInline = 4;

  Message& slot(int32_t index) noexcept { return index < kInline ? inline_[index] : overflow_[index - kInline]; }
  void addSlowly(Message&& msg);

  int32_t begin_ = 0;
  int32_t end_ = 0;
  std::array<Message, kInline> inline_;
  std::vector<Message> overflow_;
};

}  // namespace netty::internal
