#include "netty_cpp/handler/reverse_proxy/internal/backlog.h"

#include "netty_cpp/handler/codec/http2/http2_stream_channel.h"
#include "netty_cpp/handler/codec/http2/internal/http2_stream_table.h"
#include "netty_cpp/transport/socket/internal/unsent_bytes.h"

namespace netty::internal {

Backlog Backlog::of(Channel& channel) {
  if (const auto* child = channel.as<Http2StreamChannel>()) {
    Backlog backlog = of(*channel.parent());
    // The stream channel's own count goes down only by whole writes.
    if (const auto* stream = child->stream().as<Http2SessionStream>()) backlog.ofStream = stream->queuedBytes;
    return backlog;
  }
  return {.ofConnection = channel.unsafe().pendingWrites().totalPendingWriteBytes(),
          .ofKernel = channel.getOption(kUnsentBytesOption).value_or(0)};
}

bool Backlog::hasMovedSince(const Backlog& earlier) const {
  if (ofStream != earlier.ofStream || ofConnection != earlier.ofConnection) return true;
  // While the socket has room, what other streams add to it must not excuse one that the peer does not read.
  return ofConnection > 0 ? ofKernel != earlier.ofKernel : ofKernel < earlier.ofKernel;
}

}  // namespace netty::internal
