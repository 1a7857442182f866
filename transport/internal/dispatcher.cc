#include "netty_cpp/transport/internal/dispatcher.h"

#include <new>

#include "netty_cpp/buffer/byte_buf_holder.h"
#include "netty_cpp/buffer/composite_byte_buf.h"
#include "netty_cpp/buffer/resource_leak_detector.h"
#include "netty_cpp/util/format.h"

namespace netty::internal {

Throwable Dispatcher::currentThrownBy(const Context& target, uint32_t event) {
  Throwable cause = Throwable::current();
  try {
    if (!target.isEnd()) cause.noteThrower(LoopMeter::describeCallback(target, event));
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the exception matters more than its origin.
  }
  return cause;
}

void Dispatcher::touch(const Message& msg, const Context& target, uint32_t event) noexcept {
  const auto note = [&](const ByteBuf& bytes) {
    if (!ResourceLeakDetector::isSampled(bytes)) return;
    ResourceLeakDetector::touch(bytes,
                                fmt::format("{} on {}", LoopMeter::describeCallback(target, event), target.channel_));
  };
  try {
    if (const auto* composite = msg.as<CompositeByteBuf>()) {
      for (int32_t i = 0; i < composite->numComponents(); ++i) note(composite->component(i));
    } else if (const auto* bytes = msg.as<ByteBuf>()) {
      note(*bytes);
    } else if (const auto* holder = msg.as<ByteBufHolder>()) {
      note(holder->content());
    }
  } catch (...) {  // NOLINT(bugprone-empty-catch): a buffer that has been released is for the handler to find.
  }
}

}  // namespace netty::internal
