// Http2ConnectionDecoder, the reading side of an Http2ConnectionHandler. Http2Connection has the rules for its listener
// and its thread.
#pragma once

#include "netty_cpp/handler/codec/http2/http2_frame_listener.h"

namespace netty {

class Http2ConnectionDecoder final : public ReferenceCounted {
 public:
  explicit Http2ConnectionDecoder(Ref<Http2Connection> connection);

  const Ref<Http2Connection>& connection() const { return connection_; }
  Http2LocalFlowController& flowController() const { return connection_->local().flowController(); }

  // Without a listener, frames are dropped and their data counts as consumed.
  void frameListener(Ref<Http2FrameListener> listener);
  Ref<Http2FrameListener> frameListener() const;
  // Our first settings, with those that have been written since.
  Http2Settings localSettings() const;
  // Whether the peer's first SETTINGS have been delivered.
  bool prefaceReceived() const;

 private:
  const Ref<Http2Connection> connection_;
};

using DefaultHttp2ConnectionDecoder = Http2ConnectionDecoder;

}  // namespace netty
