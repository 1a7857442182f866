#include "netty_cpp/handler/codec/message_list.h"

#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/format.h"

namespace netty {

void MessageList::addSlowly(Message&& msg) {
  if (!msg) internal::throwNullMessage();
  overflow_.resize(end_ - kInline);
  overflow_.push_back(std::move(msg));
  ++end_;
}

Message& MessageList::get(int32_t index) {
  if (index < 0 || index >= size()) {
    throw IndexOutOfBoundsException(fmt::format("index {} is not in a list of {} messages", index, size()));
  }
  return slot(begin_ + index);
}

}  // namespace netty
