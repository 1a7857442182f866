#include "netty_cpp/handler/codec/http2/http2_frame_listener.h"

#include "netty_cpp/handler/codec/http2/http2_connection_handler.h"

namespace netty {

Http2FrameListenerDecorator::Http2FrameListenerDecorator(Ref<Http2FrameListener> listener)
    : listener_(listener.get()), owner_(listener.is<Http2ConnectionHandler>() ? nullptr : std::move(listener)) {
  if (listener_ == nullptr) throw NullPointerException("a decorator needs a listener");
}

}  // namespace netty
