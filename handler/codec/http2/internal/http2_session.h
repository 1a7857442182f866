// Http2Session, one HTTP/2 connection as its codec sees it. It joins nghttp2 to a reader and a writer, and ends the
// connection when either of them has a fatal error.
//
//   receive(bytes) -> Http2Reader -> Http2EventQueue -> nextEvent()
//   write(frame)   -> Http2Writer -> Http2Output     -> takeOutput()
//
// The session does no I/O and runs no user code, since nghttp2 must not be re-entered from its callbacks. One thread at
// a time.
#pragma once

#include <chrono>
#include <optional>

#include "netty_cpp/handler/codec/http2/internal/http2_connection.h"
#include "netty_cpp/handler/codec/http2/internal/http2_output.h"
#include "netty_cpp/handler/codec/http2/internal/http2_reader.h"
#include "netty_cpp/handler/codec/http2/internal/http2_writer.h"

namespace netty::internal {

class Http2Session {
 public:
  explicit Http2Session(const Http2Options& options) : connection_(options, &setCallbacks, this) {}

  // Any thread may call this.
  Ref<Http2FrameStream> newStream() const { return connection_.streams.newStream(); }

  // The frame log shows this id.
  void setChannelId(ChannelId id) { connection_.log.setChannelId(id); }

  void receive(const ByteBuf& input, std::chrono::steady_clock::time_point now);
  // Throws if the frame cannot be written, and otherwise takes the promise on.
  void write(Http2Frame& frame, const ChannelPromise& promise) { writer_.write(frame, promise); }
  // Gives some tens of kilobytes at most, or nothing if there is nothing that may be sent.
  std::optional<Http2Output::Batch> takeOutput(ByteBufAllocator& alloc);
  std::optional<Http2Event> nextEvent() { return connection_.events.next(); }

  // Tells the peer that no new stream will be served, unless the peer has been told.
  void goAway() { writer_.goAway(); }
  // Closes every stream and fails every write, because the transport has gone.
  void abandon();
  bool hasStreams() const { return !connection_.streams.isEmpty(); }
  // The data of all streams that waits for a window, or for the channel to be writable.
  int64_t queuedBytes() const { return connection_.streams.queuedBytes(); }
  // After an error, the codec must send the output that is left and close the connection.
  bool hasFailed() const { return connection_.life.hasFailed(); }
  // Whether a GOAWAY has left the session with nothing more to do.
  bool isFinished() const;

 private:
  template <auto kPart, auto kMethod>
  struct Callback;

  static void setCallbacks(nghttp2_session_callbacks* on);
  void failToReceive(int error);

  Http2Connection connection_;
  Http2Output output_;
  Http2Reader reader_{connection_};
  Http2Writer writer_{connection_, output_};
};

}  // namespace netty::internal
