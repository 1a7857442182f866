#include "netty_cpp/handler/codec/http2/http2_flow_controller.h"

#include <algorithm>

#include "netty_cpp/handler/codec/http2/internal/http2_connection_model.h"
#include "netty_cpp/handler/codec/http2/internal/http2_session_state.h"

namespace netty {
namespace {

using Model = internal::Http2ConnectionModel;

int32_t windowOf(Model& model, const Ref<Http2Stream>& stream, int32_t (*ofConnection)(nghttp2_session*),
                 int32_t (*ofStream)(nghttp2_session*, int32_t), int32_t initial) {
  internal::Http2SessionState* session = model.session();
  if (!stream || stream->state() == Http2Stream::State::kClosed) return 0;
  if (stream->id() == 0) {
    return session != nullptr ? ofConnection(session->nghttp2.get()) : Http2CodecUtil::kDefaultWindowSize;
  }
  if (session == nullptr || Model::sessionStreamOf(*stream).state() == Http2Stream::State::kClosed) return 0;
  // nghttp2 knows a stream of our own only once its headers have been sent.
  return session->nghttp2.hasStream(stream->id()) ? ofStream(session->nghttp2.get(), stream->id()) : initial;
}

int32_t initialWindowOf(Model& model, uint32_t (*setting)(nghttp2_session*, nghttp2_settings_id)) {
  internal::Http2SessionState* session = model.session();
  if (session == nullptr) return Http2CodecUtil::kDefaultWindowSize;
  return static_cast<int32_t>(setting(session->nghttp2.get(), NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE));
}

}  // namespace

int32_t Http2LocalFlowController::windowSize(const Ref<Http2Stream>& stream) const {
  return windowOf(model_, stream, nghttp2_session_get_local_window_size, nghttp2_session_get_stream_local_window_size,
                  initialWindowSize());
}

int32_t Http2LocalFlowController::initialWindowSize() const {
  return initialWindowOf(model_, nghttp2_session_get_local_settings);
}

void Http2LocalFlowController::initialWindowSize(int32_t newWindowSize) {
  const Http2Settings settings = Http2Settings().initialWindowSize(newWindowSize);
  if (model_.session() == nullptr) return void(model_.options.settings.copyFrom(settings));
  model_.change([&](internal::Http2SessionState& session) { session.nghttp2.submitSettings(settings); });
}

int32_t Http2LocalFlowController::initialWindowSize(const Ref<Http2Stream>& stream) const {
  return windowOf(model_, stream, nghttp2_session_get_effective_local_window_size,
                  nghttp2_session_get_stream_effective_local_window_size, initialWindowSize());
}

void Http2LocalFlowController::incrementWindowSize(const Ref<Http2Stream>& stream, int32_t delta) {
  if (stream) model_.widenWindow(stream->id(), delta);
}

int32_t Http2LocalFlowController::unconsumedBytes(const Ref<Http2Stream>& stream) const {
  return stream ? static_cast<int32_t>(std::min<int64_t>(Model::unconsumedOf(*stream), INT32_MAX)) : 0;
}

bool Http2LocalFlowController::consumeBytes(const Ref<Http2Stream>& stream, int32_t numBytes) {
  return stream && model_.consume(*stream, numBytes);
}

int32_t Http2RemoteFlowController::windowSize(const Ref<Http2Stream>& stream) const {
  return windowOf(model_, stream, nghttp2_session_get_remote_window_size, nghttp2_session_get_stream_remote_window_size,
                  initialWindowSize());
}

int32_t Http2RemoteFlowController::initialWindowSize() const {
  return initialWindowOf(model_, nghttp2_session_get_remote_settings);
}

bool Http2RemoteFlowController::isWritable(const Ref<Http2Stream>& stream) const {
  if (!stream || stream->state() == Http2Stream::State::kClosed) return false;
  return stream->id() == 0 ? model_.isChannelWritable() : Model::sessionStreamOf(*stream).isWritable();
}

bool Http2RemoteFlowController::hasFlowControlled(const Ref<Http2Stream>& stream) const {
  return stream && stream->id() != 0 && !Model::sessionStreamOf(*stream).writes.empty();
}

void Http2RemoteFlowController::listener(Ref<Listener> listener) { model_.setWritabilityListener(std::move(listener)); }

void Http2RemoteFlowController::writePendingBytes() { model_.flush(); }

}  // namespace netty
