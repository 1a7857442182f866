#include "netty_cpp/handler/codec/message_list.h"

#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/format.h"

namespace netty {

Message& MessageList::get(int32_t index) {
  if (index < 0 || index >= size()) {
    throw IndexOutOfBoundsException(fmt::format("index {} is not in a list of {} messages", index, size()));
  }
  return slots_.at(index);
}

}  // namespace netty
