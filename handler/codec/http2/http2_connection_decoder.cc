#include "netty_cpp/handler/codec/http2/http2_connection_decoder.h"

#include "netty_cpp/handler/codec/http2/internal/http2_connection_model.h"

namespace netty {

Http2ConnectionDecoder::Http2ConnectionDecoder(Ref<Http2Connection> connection) : connection_(std::move(connection)) {
  if (!connection_) throw NullPointerException("a decoder needs a connection");
}

void Http2ConnectionDecoder::frameListener(Ref<Http2FrameListener> listener) {
  connection_->model().setFrameListener(std::move(listener));
}

Ref<Http2FrameListener> Http2ConnectionDecoder::frameListener() const { return connection_->model().frameListener(); }

Http2Settings Http2ConnectionDecoder::localSettings() const { return connection_->model().options.firstSettings(); }

bool Http2ConnectionDecoder::prefaceReceived() const { return connection_->model().hasPeerSettings(); }

}  // namespace netty
