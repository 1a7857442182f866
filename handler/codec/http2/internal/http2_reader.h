// Http2Reader turns the peer's bytes into events. nghttp2 parses the frames and calls the on...() methods, each of
// which gives nghttp2 zero or an error code. The reader gathers header blocks, cuts DATA out of the input, and opens
// and closes streams as the peer does. It queues no frames but refusals, and the last GOAWAY of a drain. One thread at
// a time.
#pragma once

#include <cstdint>

#include "netty_cpp/handler/codec/http2/internal/http2_session_state.h"

namespace netty::internal {

class Http2Reader {
 public:
  explicit Http2Reader(Http2SessionState& connection) : connection_(connection) {}

  // The buffer whose bytes nghttp2 is about to be given.
  void setInput(const ByteBuf& input) { input_ = &input; }

  // An upgrade has nghttp2 take a server's peer's settings for a frame, and has a client send a second SETTINGS frame.
  // The pipeline is not to see the first, nor the acknowledgement of the second.
  void hideOneSettingsFrame() { hidesSettings_ = true; }

  int onBeginHeaders(const nghttp2_frame* frame);
  int onHeader(const nghttp2_frame* frame, nghttp2_rcbuf* name, nghttp2_rcbuf* value, uint8_t flags);
  int onInvalidFrame(const nghttp2_frame* frame, int error);
  int onDataChunk(uint8_t flags, int32_t id, const uint8_t* data, size_t size);
  int onFrameReceived(const nghttp2_frame* frame);
  // nghttp2 also calls this while it sends, if our frame is the one that ends the stream.
  int onStreamClose(int32_t id, uint32_t error);

 private:
  void headersReceived(const nghttp2_frame& frame);
  void dataEnded(Http2SessionStream& stream);
  void resetReceived(Http2SessionStream* stream, Http2Error error);
  void connectionFrameReceived(Ref<Http2Frame> frame);

  Http2SessionState& connection_;
  const ByteBuf* input_ = nullptr;  // Valid while nghttp2 receives.
  Http2Headers headers_;            // The block that is being received.
  Http2BlockCheck check_;
  int64_t headerListSize_ = 0;
  bool hidesSettings_ = false;
};

}  // namespace netty::internal
