// Http2Session, one connection's nghttp2_session and its streams. It does no I/O and runs no user code, since nghttp2
// must not be re-entered from its callbacks: what the pipeline is to hear of gathers until nextEvent().
//
// One thread at a time.
#pragma once

#include <nghttp2/nghttp2.h>

#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "netty_cpp/handler/codec/http2/http2_frames.h"
#include "netty_cpp/handler/codec/http2/internal/http2_flood_guard.h"
#include "netty_cpp/handler/codec/http2/internal/pooled_containers.h"
#include "netty_cpp/transport/channel_future.h"
#include "netty_cpp/transport/channel_id.h"

namespace netty::internal {

class Http2Session {
 public:
  struct FailedWrite {
    ChannelPromise promise;
    Throwable cause;
  };
  using Event = std::variant<Ref<Http2Frame>, Http2FrameStreamEvent, Throwable, FailedWrite>;

  struct Output {
    ByteBuf bytes;
    std::vector<ChannelPromise> promises;  // Of the writes that end in these bytes.
  };

  explicit Http2Session(const Http2Options& options);
  Http2Session(const Http2Session&) = delete;
  ~Http2Session();

  // Any thread.
  Ref<Http2FrameStream> newStream() const;

  // For the log.
  void setChannelId(ChannelId id) { channelId_ = id; }

  void receive(const ByteBuf& input, std::chrono::steady_clock::time_point now);
  // Throws if the frame cannot be written, and otherwise takes the promise on.
  void write(Http2Frame& frame, const ChannelPromise& promise);
  // Some tens of kilobytes at most. Nothing if there is nothing that may be sent.
  std::optional<Output> takeOutput(ByteBufAllocator& alloc);
  std::optional<Event> nextEvent();

  // Tells the peer that no new stream will be served, unless it has been told.
  void goAway();
  // The transport has gone: closes every stream, and fails every write.
  void abandon();
  bool hasStreams() const { return !streams_.empty(); }
  // The data of all streams that waits for a window, or for the channel to be writable.
  int64_t queuedBytes() const { return queuedBytes_; }
  // After an error, what is left to send must be sent and the connection closed.
  bool hasFailed() const { return failed_; }
  // Whether a GOAWAY has left it with nothing more to do.
  bool isFinished() const;

 private:
  class Stream;
  template <auto kMethod>
  struct Callback;

  // In http2_session.cc.
  void submitSettings(const Http2Settings& settings);
  Stream* find(int32_t id) const;
  void closeStream(Stream& stream);
  void reset(int32_t id, Http2Error error);
  void fail(const Http2Exception& cause);
  void failFatally(int error);
  void failUnsent();
  int onStreamClose(int32_t id, uint32_t error);

  // In http2_session_reading.cc.
  int onBeginFrame(const nghttp2_frame_hd* header);
  int onBeginHeaders(const nghttp2_frame* frame);
  int onHeader(const nghttp2_frame* frame, nghttp2_rcbuf* name, nghttp2_rcbuf* value, uint8_t flags);
  int onInvalidHeader(const nghttp2_frame* frame, const uint8_t*, size_t, const uint8_t*, size_t, uint8_t);
  int onDataChunk(uint8_t flags, int32_t id, const uint8_t* data, size_t size);
  int onFrameReceived(const nghttp2_frame* frame);
  void headersReceived(const nghttp2_frame& frame);
  void dataEnded(Stream& stream);

  // In http2_session_writing.cc.
  void writeToStream(Http2StreamFrame& frame, const ChannelPromise& promise);
  void writeToConnection(Http2Frame& frame);
  void resetOwn(Stream& stream, Http2Error error);
  void submitNext(Stream& stream);
  int32_t submitHeaders(int32_t id, const Http2Headers& headers, bool endStream);
  void finishFirstWrite(Stream& stream);
  void addQueuedBytes(Stream& stream, int64_t count);
  ssize_t readData(int32_t id, uint8_t* into, size_t size, uint32_t* flags, nghttp2_data_source*);
  int sendData(nghttp2_frame* frame, const uint8_t* header, size_t size, nghttp2_data_source*);
  void fillOutput();
  ByteBuf& outputWithRoom(int64_t size);
  int onFrameSent(const nghttp2_frame* frame);
  int onFrameNotSent(const nghttp2_frame* frame, int error);

  // In http2_session_logging.cc.
  void log(std::string_view direction, const nghttp2_frame& frame) const;

  const Http2Options options_;
  std::optional<ChannelId> channelId_;
  const uint64_t serial_;  // Tells its streams from other connections'.
  Http2FloodGuard guard_{options_};
  nghttp2_session* session_ = nullptr;
  nghttp2_data_source_read_callback dataReader_;
  PooledMap<int32_t, Ref<Stream>> streams_;
  PooledDeque<Event> events_;
  std::vector<ChannelPromise> sent_;
  Throwable thrown_;  // By a callback, which had to give nghttp2 a code instead.

  const ByteBuf* input_ = nullptr;
  std::chrono::steady_clock::time_point now_;
  Http2Headers headers_;  // The block that is being received.
  int64_t headerListSize_ = 0;
  int64_t maxHeaderListSize_ = Http2CodecUtil::kDefaultHeaderListSize;

  ByteBufAllocator* alloc_ = nullptr;  // These two are for takeOutput() and its callbacks.
  ByteBuf output_;
  int64_t queuedBytes_ = 0;
  size_t queuedHeaders_ = 0;  // The application's share of nghttp2's queue.
  size_t queuedOwnResets_ = 0;
  size_t queuedOwnGoAways_ = 0;
  bool goAwayWritten_ = false;
  bool failed_ = false;
  int32_t lastAccepted_ = 0;  // The stream that a GOAWAY names.
  bool unusable_ = false;     // After a fatal error, nghttp2 allows no call but the one that deletes the session.
};

class Http2Session::Stream final : public Http2FrameStream {
 public:
  struct Write {
    std::optional<Http2Headers> headers;
    ByteBuf data;  // Unless there are headers.
    bool endStream;
    ChannelPromise promise;
  };

  explicit Stream(uint64_t session) : session(session) {}

  void open(int32_t id) {
    id_ = id;
    state_ = State::kOpen;
  }
  void endLocal() { state_ = state_ == State::kOpen ? State::kHalfClosedLocal : State::kClosed; }
  void endRemote() { state_ = state_ == State::kOpen ? State::kHalfClosedRemote : State::kClosed; }
  void close() { state_ = State::kClosed; }
  void setWritable(bool writable) { writable_ = writable; }
  // nghttp2 has its own copy of them.
  void noteSubmittedHeaders(bool endStream, const ChannelPromise& promise) {
    writes.push_back({Http2Headers(), {}, endStream, promise});
    submitted = true;
    endWritten = endStream;
  }

  const uint64_t session;
  // nghttp2 is given one write at a time, because it would send headers ahead of the data before them.
  PooledDeque<Write> writes;
  int64_t queuedBytes = 0;
  bool submitted = false;
  bool dataDone = false;  // Whether the DATA frame on its way out is the last of what was submitted.
  bool endWritten = false;
  bool resetAtEnd = false;
  bool begun = false;  // Whether the peer knows of it.
};

}  // namespace netty::internal
