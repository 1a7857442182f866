#include "netty_cpp/handler/codec/internal/message_slots.h"

namespace netty::internal {

void MessageSlots::addSlowly(Message&& msg) {
  if (!msg) throwNullMessage();
  overflow_.resize(end_ - kInline);
  overflow_.push_back(std::move(msg));
  ++end_;
}

}  // namespace netty::internal
