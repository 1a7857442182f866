// Http2EventQueue holds what an HTTP/2 session has to tell its pipeline. The session runs no user code, because nghttp2
// must not be re-entered from its callbacks, so the codec takes these events afterwards.
#pragma once

#include <optional>
#include <string_view>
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

// What only the users of an Http2Connection hear of.
struct Http2Notice final : ReferenceCounted {
  enum class Kind : uint8_t {
    kRawFrame,   // A PRIORITY, a WINDOW_UPDATE or an extension has come. The payload is the frame's.
    kEndSent,    // Our side of the stream has ended.
    kGoAwaySent  // The stream is the last one, and the payload is the debug data.
  };

  Http2Notice(Kind kind, int32_t streamId, ByteBuf payload = {})
      : kind(kind), streamId(streamId), payload(std::move(payload)) {}

  const Kind kind;
  const int32_t streamId;
  ByteBuf payload;
  uint8_t frameType = 0;
  uint8_t flags = 0;
  Http2Error error = Http2Error::kNoError;
};

using Http2Event = std::variant<Ref<Http2Frame>, Http2FrameStreamEvent, Throwable, Http2FailedWrite, Ref<Http2Notice>>;

class Http2EventQueue {
 public:
  void addFrame(Ref<Http2Frame> frame) { events_.add(std::move(frame)); }
  void addChange(Ref<Http2FrameStream> stream, Http2FrameStreamEvent::Type type) {
    events_.add(Http2FrameStreamEvent{std::move(stream), type});
  }
  void addFailure(Throwable cause) { events_.add(std::move(cause)); }
  // Notices cost an allocation each, so there are none until somebody asks.
  void askForNotices() { wantsNotices_ = true; }
  bool wantsNotices() const { return wantsNotices_; }
  void addNotice(Ref<Http2Notice> notice) { events_.add(std::move(notice)); }
  void addGoAwaySent(int32_t lastStreamId, Http2Error error, std::string_view debugData);
  // The write will fail with a ClosedChannelException.
  void addWriteToClosedStream(ChannelPromise promise);
  void addWriteToClosedConnection(ChannelPromise promise);

  // If the newest event is a DATA frame of this stream, removes the event and gives its content. Otherwise gives an
  // empty buffer.
  ByteBuf takeBackData(const Http2FrameStream& stream);

  std::optional<Http2Event> next() { return events_.empty() ? std::nullopt : std::optional(events_.takeFront()); }

 private:
  PooledQueue<Http2Event> events_;
  bool wantsNotices_ = false;
};

}  // namespace netty::internal
