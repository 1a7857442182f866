// One end of an HTTP/2 connection on an EmbeddedChannel, which records what its streams see.
#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "netty_cpp/handler/codec/http2/http2_frame_codec_builder.h"
#include "netty_cpp/handler/codec/http2/http2_stream_channel.h"
#include "netty_cpp/transport/embedded/embedded_channel.h"

namespace netty::test {

Ref<Http2HeadersFrame> request(std::string_view path, bool endStream);
Ref<Http2HeadersFrame> response(std::string_view status, bool endStream);
Ref<Http2DataFrame> dataFrame(std::string_view text, bool endStream = false);

// The clock is frozen.
class Http2End {
 public:
  explicit Http2End(const Http2FrameCodecBuilder& builder, const Ref<ChannelHandler>& tls = nullptr);

  Ref<Http2StreamChannel> open();
  void receive(std::string_view wire);
  // What it has sent since the last call.
  std::string takeWire();
  // The words since the last call. A stream's are "ID:" and then a path or a status, "trailers", the data or "SIZEB" if
  // that is long, "reset(CODE)", "goaway", "error(CODE)", "failed(CODE)" for the connection's error, or "inactive"; a
  // "." follows the end of a stream. The connection's are "goaway(CODE)", "ping(CONTENT)", "pong(CONTENT)" and
  // "error(CODE)".
  std::string take();

  std::string words;
  std::string lastError;
  std::string body;  // The data of every stream.
  std::vector<Ref<Http2StreamChannel>> streams;
  std::function<void(Http2StreamChannel& stream)> onStream;
  std::function<void(ChannelHandlerContext& ctx, const std::string& word)> onWord;
  bool passesStreamErrorsOn = false;
  bool holdFlushes = false;
  EmbeddedChannel channel{false, false};

 private:
  void initStream(Http2StreamChannel& stream);
};

// Moves bytes both ways, `pieceSize` at a time, until there are none.
void carry(Http2End& a, Http2End& b, size_t pieceSize = std::string::npos);

}  // namespace netty::test
