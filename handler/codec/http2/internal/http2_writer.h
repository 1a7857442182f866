// Http2Writer turns the application's frames into bytes. write() queues a frame, in its stream or in nghttp2. Later,
// fillOutput() has nghttp2 serialise whatever the peer's windows allow, and nghttp2 calls back for each frame's data
// and to say what became of the frame. The writer then gives nghttp2 the stream's next write. One thread at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "netty_cpp/handler/codec/http2/internal/http2_output.h"
#include "netty_cpp/handler/codec/http2/internal/http2_session_state.h"

namespace netty::internal {

class Http2Writer {
 public:
  Http2Writer(Http2SessionState& connection, Http2Output& output) : connection_(connection), output_(output) {}

  // Throws if the frame cannot be written, and otherwise takes the promise on.
  void write(Http2Frame& frame, const ChannelPromise& promise);
  // These two do the same. The streams above `lastStreamId` are refused, but for the largest id, which only warns.
  void writeGoAway(int32_t lastStreamId, Http2Error error, std::string_view debugData, const ChannelPromise& promise);
  void writeExtension(uint8_t type, uint8_t flags, int32_t id, ByteBuf payload, const ChannelPromise& promise);
  // Adds frames to the output until it is full or nothing more may be sent. If this throws, nghttp2 is unusable.
  void fillOutput();

  // These are nghttp2's callbacks. Each gives zero or one of nghttp2's codes.
  int sendData(nghttp2_frame* frame, const uint8_t* header, size_t size, nghttp2_data_source*);
  ssize_t packExtension(uint8_t* into, size_t size, const nghttp2_frame* frame);
  int onFrameSent(const nghttp2_frame* frame);
  int onFrameNotSent(const nghttp2_frame* frame, int error);

 private:
  // What to change in the bytes of the frame that nghttp2 is handing over.
  enum class Patch : uint8_t { kNone, kEmptyEnd, kLastStream };

  void writeToConnection(Http2Frame& frame);
  void submitGoAway(Http2Error error, std::string_view debugData);
  void writeToStream(Http2StreamFrame& frame, const ChannelPromise& promise);
  void resetOwn(Http2SessionStream& stream, Http2Error error);
  void submitNext(Http2SessionStream& stream);
  void finishFirstWrite(Http2SessionStream& stream);
  static ssize_t onReadData(nghttp2_session*, int32_t id, uint8_t*, size_t size, uint32_t* flags,
                            nghttp2_data_source* source, void*) noexcept;
  ssize_t readData(int32_t id, size_t size, uint32_t& flags);
  void goAwaySent(const nghttp2_goaway& goAway);
  void addRefusals();

  Http2SessionState& connection_;
  Http2Output& output_;
  PooledQueue<ByteBuf> extensions_;  // The payloads of the extension frames in nghttp2's queue.
  // nghttp2 also queues a GOAWAY with an error code by itself, for the peer's faults.
  bool hasOwnErrorGoAway_ = false;
  Patch patch_ = Patch::kNone;
};

}  // namespace netty::internal
