// Http2FrameCodecBuilder makes an Http2FrameCodec for each connection. It is a value. Its settings are described in
// internal/http2_options_builder.h.
//
//   ch.pipeline().addLast(Http2FrameCodecBuilder::forServer().build(), make<Http2MultiplexHandler>(streamInitializer));
#pragma once

#include "netty_cpp/handler/codec/http2/http2_frame_codec.h"
#include "netty_cpp/handler/codec/http2/internal/http2_options_builder.h"

namespace netty {

class Http2FrameCodecBuilder : public internal::Http2OptionsBuilder<Http2FrameCodecBuilder> {
 public:
  static Http2FrameCodecBuilder forServer() { return Http2FrameCodecBuilder(true); }
  static Http2FrameCodecBuilder forClient() { return Http2FrameCodecBuilder(false); }

  Ref<Http2FrameCodec> build() const { return make<Http2FrameCodec>(options_); }

 private:
  explicit Http2FrameCodecBuilder(bool isServer) { options_.isServer = isServer; }
};

}  // namespace netty
