// MessageList, Java's `List<Object> out`: where a decoder or an encoder puts what it produces. It owns its messages,
// and lasts for one call. The first few need no allocation.
#pragma once

#include <cstdint>
#include <utility>

#include "netty_cpp/handler/codec/internal/message_slots.h"
#include "netty_cpp/transport/message.h"

namespace netty {

class MessageList {
 public:
  MessageList() noexcept {}  // NOLINT(modernize-use-equals-default): spares zeroing the storage.
  MessageList(const MessageList&) = delete;

  // Throws NullPointerException for a null message.
  void add(Message&& msg) { slots_.add(std::move(msg)); }

  int32_t size() const noexcept { return slots_.size(); }
  bool isEmpty() const noexcept { return slots_.isEmpty(); }
  // Throws IndexOutOfBoundsException. Valid until the list changes.
  Message& get(int32_t index);
  void clear() {
    while (!isEmpty()) poll();
  }

  // Removes the first message. Null if there is none.
  Message poll() noexcept {
    if (isEmpty()) return {};
    return slots_.takeFirst();
  }

  // For the library's codec bases.
  internal::MessageSlots& slots() noexcept { return slots_; }

 private:
  internal::MessageSlots slots_;
};

}  // namespace netty
