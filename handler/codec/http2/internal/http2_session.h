// Http2Session, one HTTP/2 connection as its codec sees it. It joins nghttp2 to a reader and a writer, and ends the
// connection when either of them has a fatal error.
//
//   receive(bytes) -> Http2FrameScreen -> nghttp2 -> Http2Reader -> Http2EventQueue -> nextEvent()
//   write(frame)   -> Http2Writer      -> nghttp2 -> Http2Writer -> Http2Output     -> takeOutput()
//
// The session does no I/O and runs no user code, since nghttp2 must not be re-entered from its callbacks. One thread at
// a time.
#pragma once

#include <chrono>
#include <optional>
#include <utility>

#include "netty_cpp/handler/codec/http2/internal/http2_frame_screen.h"
#include "netty_cpp/handler/codec/http2/internal/http2_output.h"
#include "netty_cpp/handler/codec/http2/internal/http2_reader.h"
#include "netty_cpp/handler/codec/http2/internal/http2_session_state.h"
#include "netty_cpp/handler/codec/http2/internal/http2_writer.h"

namespace netty::internal {

class Http2Session {
 public:
  using TimePoint = std::chrono::steady_clock::time_point;

  explicit Http2Session(const Http2Options& options) : connection_(options, &setCallbacks, this) {}

  // Any thread may call this.
  Ref<Http2FrameStream> newStream() const { return connection_.streams.newStream(); }

  // The frame log shows this id.
  void setChannelId(ChannelId id) { connection_.log.setChannelId(id); }

  void receive(const ByteBuf& input, TimePoint now);
  // Throws if the frame cannot be written, and otherwise takes the promise on.
  void write(Http2Frame& frame, const ChannelPromise& promise) { writer_.write(frame, promise); }
  Http2Writer& writer() { return writer_; }
  // Gives some tens of kilobytes at most, or nothing if there is nothing that may be sent.
  std::optional<Http2Output::Batch> takeOutput(ByteBufAllocator& alloc);
  std::optional<Http2Event> nextEvent() { return connection_.events.next(); }

  // Opens stream 1 for the request that asked for an upgrade. Only a server has the peer's settings.
  Http2SessionStream& upgrade(const Http2Settings& peerSettings);
  // Whether a server has upgraded, and has had no input since.
  bool awaitsPreface() const { return isUpgradedServer_ && !hasInput_; }

  // Tells the peer that no new stream will be served, unless the peer has been told.
  void goAway() { connection_.goAway(); }
  // As goAway(), but a server first warns its client, and serves the requests that cross the warning (RFC 9113, section
  // 6.8).
  void drain(TimePoint now);
  void fail(Http2Error error, Throwable cause) { connection_.fail(error, std::move(cause)); }
  // While the session waits for the rest of a block of headers or for a drain's PING, the codec must call checkTime()
  // now and then.
  bool waitsForPeer() const;
  void checkTime(TimePoint now, bool isReading);
  int64_t maxConcurrentStreams() const { return connection_.nghttp2.maxConcurrentStreams(); }
  // Closes every stream and fails every write, because the transport has gone.
  void abandon();
  bool hasStreams() const { return !connection_.streams.isEmpty(); }
  // The data of all streams that waits for a window, or for the channel to be writable.
  int64_t queuedBytes() const { return connection_.streams.queuedBytes(); }
  // How much data the peer allows the connection as a whole.
  int32_t sendWindow() const { return nghttp2_session_get_remote_window_size(connection_.nghttp2.get()); }
  // After an error, the codec must send the output that is left and close the connection.
  bool hasFailed() const { return connection_.life.hasFailed(); }
  // Whether a GOAWAY has left the session with nothing more to do.
  bool isFinished() const;
  // For what an Http2Connection and its flow controllers ask.
  Http2SessionState& state() { return connection_; }

 private:
  template <auto kPart, auto kMethod>
  struct Callback;

  static void setCallbacks(nghttp2_session_callbacks* on);
  void failToReceive(int error);

  Http2SessionState connection_;
  Http2Output output_;
  Http2FrameScreen screen_{connection_};
  Http2Reader reader_{connection_};
  Http2Writer writer_{connection_, output_};
  TimePoint drainStart_;
  TimePoint lastCheck_ = TimePoint::min();
  TimePoint checkedBlockStart_;
  std::chrono::nanoseconds timeInBlock_{};  // The time in which the channel did not read is left out.
  bool hasInput_ = false;
  bool isUpgradedServer_ = false;
};

}  // namespace netty::internal
