#include "netty_cpp/transport/embedded/internal/embedded_transport.h"

#include "netty_cpp/util/internal_logger.h"

namespace netty::internal {

void EmbeddedTransport::recordException(const Throwable& cause) {
  static constexpr InternalLogger kLogger("netty.EmbeddedChannel");
  if (exception_) return kLogger.warn("checkException() reports only the first exception, so it will miss {}", cause);
  exception_ = cause;
}

void EmbeddedTransport::doRegister() {
  state_ = State::kActive;
  setAddresses(EmbeddedSocketAddress(), EmbeddedSocketAddress());
}

Throwable EmbeddedTransport::doWrite(ChannelOutboundBuffer& in) {
  loop_->runTasksAfterUnwinding();
  while (Message* msg = in.current()) {
    outbound_.push_back(std::move(*msg));
    in.remove();
  }
  return {};
}

}  // namespace netty::internal
