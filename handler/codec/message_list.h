// MessageList, Java's `List<Object> out`: where a decoder or an encoder puts what it produces. It owns its messages,
// and lasts for one call. The first few need no allocation.
#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "netty_cpp/transport/message.h"

namespace netty {

class MessageList {
 public:
  MessageList() noexcept {}  // NOLINT(modernize-use-equals-default): spares zeroing the storage.
  MessageList(const MessageList&) = delete;

  // Throws NullPointerException for a null message.
  void add(Message msg) {
    if (msg && end_ < kInline) [[likely]] {
      inline_[end_++] = std::move(msg);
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
    Message first = std::move(slot(begin_++));
    if (isEmpty()) begin_ = end_ = 0;
    return first;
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

}  // namespace netty
