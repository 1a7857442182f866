// Http2EventQueue holds what an HTTP/2 session has to tell its pipeline. The session runs no user code, because nghttp2
// must not be re-entered from its callbacks, so the codec takes these events afterwards.
#pragma once

#include <optional>
#include <utility>
#include <variant>

#include "netty_cpp/handler/codec/http2/http2_frames.h"
#include "netty_cpp/transport/channel_future.h"
#include "netty_cpp/util/internal/pooled_containers.h"

namespace netty::internal {

struct Http2FailedWrite {
  ChannelPromise promise;
  Throwable cause;
};

using Http2Event = std::variant<Ref<Http2Frame>, Http2FrameStreamEvent, Throwable, Http2FailedWrite>;

class Http2EventQueue {
 public:
  void addFrame(Ref<Http2Frame> frame) { events_.add(std::move(frame)); }
  void addChange(Ref<Http2FrameStream> stream, Http2FrameStreamEvent::Type type) {
    events_.add(Http2FrameStreamEvent{std::move(stream), type});
  }
  void addFailure(Throwable cause) { events_.add(std::move(cause)); }
  // The write will fail with a ClosedChannelException.
  void addWriteToClosedStream(ChannelPromise promise);
  void addWriteToClosedConnection(ChannelPromise promise);

  // If the newest event is a DATA frame of this stream, removes the event and gives its content. Otherwise gives an
  // empty buffer.
  ByteBuf takeBackData(const Http2FrameStream& stream);

  std::optional<Http2Event> next() { return events_.empty() ? std::nullopt : std::optional(events_.takeFront()); }

 private:
  PooledQueue<Http2Event> events_;
};

}  // namespace netty::internal
