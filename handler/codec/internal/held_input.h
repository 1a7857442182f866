// HeldInput: the messages that a handler cannot deal with yet, and the news that must not overtake them, in order. The
// handler takes a ReadPause while it holds any, so they are at most what one read has brought. Internal.
#pragma once

#include <cstdint>
#include <list>
#include <utility>

#include "netty_cpp/handler/codec/codec_exceptions.h"
#include "netty_cpp/transport/internal/end_of_input_event.h"
#include "netty_cpp/transport/message.h"

namespace netty::internal {

class HeldInput {
 public:
  enum class Kind : uint8_t { kMessage, kEvent, kFailure };
  struct Item {
    Kind kind;
    Message value;
    Throwable cause;  // For kFailure, which has no value.
  };

  // The end of the input and a fault in it keep their place. Other news, such as a timeout, must not wait.
  static bool keepsItsPlace(const Message& event) { return endsInput(event); }
  static bool keepsItsPlace(const Throwable& cause) { return cause.is<DecoderException>(); }

  bool isEmpty() const { return items_.empty(); }
  void addMessage(Message&& msg) { items_.push_back({Kind::kMessage, std::move(msg), {}}); }
  void addEvent(Message&& event) { items_.push_back({Kind::kEvent, std::move(event), {}}); }
  void addFailure(const Throwable& cause) { items_.push_back({Kind::kFailure, {}, cause}); }

  // These two need an item.
  const Item& first() const { return items_.front(); }
  Item takeFirst() {
    Item item = std::move(items_.front());
    items_.pop_front();
    return item;
  }

 private:
  std::list<Item> items_;  // Unlike a deque, it allocates nothing while it is empty, as it nearly always is.
};

}  // namespace netty::internal
