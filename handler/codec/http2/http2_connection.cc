#include "netty_cpp/handler/codec/http2/http2_connection.h"

#include <algorithm>
#include <atomic>

#include "netty_cpp/handler/codec/http2/internal/http2_connection_model.h"
#include "netty_cpp/handler/codec/http2/internal/http2_session_state.h"

namespace netty {
namespace internal {

bool Http2Endpoint::isServer() const { return model_.options.isServer == isLocal_; }

int32_t Http2Endpoint::incrementAndGetNextStreamId() {
  Http2ConnectionModel::Side& side = model_.side(isLocal_);
  const int64_t last = std::max({side.lastReserved, side.lastCreated, isServer() ? 0 : 1});
  return last + 2 > INT32_MAX ? -1 : side.lastReserved = static_cast<int32_t>(last + 2);
}

bool Http2Endpoint::isValidStreamId(int32_t streamId) const {
  return Http2CodecUtil::isOutboundStream(isServer(), streamId);
}

bool Http2Endpoint::mayHaveCreatedStream(int32_t streamId) const {
  return isValidStreamId(streamId) && streamId <= lastStreamCreated();
}

Ref<Http2Stream> Http2Endpoint::createStream(int32_t streamId) {
  if (!isLocal_) throw Http2Exception(Http2Error::kProtocolError, "only the peer's headers open the peer's streams");
  return model_.createOwn(streamId);
}

int32_t Http2Endpoint::numActiveStreams() const { return model_.side(isLocal_).active; }

int32_t Http2Endpoint::maxActiveStreams() const {
  const Http2SessionState* session = model_.session();
  if (session == nullptr) return Http2CodecUtil::kSmallestMaxConcurrentStreams;
  const int64_t limit =
      isLocal_ ? nghttp2_session_get_remote_settings(session->nghttp2.get(), NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS)
               : session->nghttp2.maxConcurrentStreams();
  return static_cast<int32_t>(std::min<int64_t>(limit, INT32_MAX));
}

int32_t Http2Endpoint::lastStreamCreated() const { return model_.side(isLocal_).lastCreated; }

int32_t Http2Endpoint::lastStreamKnownByPeer() const { return model_.side(isLocal_).lastKnownByPeer; }

}  // namespace internal

Http2Connection::Http2Connection(bool server)
    : model_(std::make_unique<internal::Http2ConnectionModel>(server)),
      local_(*model_, true),
      remote_(*model_, false) {}

Http2Connection::~Http2Connection() = default;

void Http2Connection::addListener(Ref<Listener> listener) { model_->addListener(std::move(listener)); }

void Http2Connection::removeListener(const Listener& listener) { model_->removeListener(listener); }

Ref<Http2Stream> Http2Connection::stream(int32_t streamId) const { return model_->find(streamId); }

Ref<Http2Stream> Http2Connection::forEachActiveStream(const Http2StreamVisitor& visitor) const {
  for (const Ref<Http2Stream>& stream : model_->activeStreams()) {
    if (stream->state() != Http2Stream::State::kClosed && !visitor(*stream)) return stream;
  }
  return nullptr;
}

uint64_t Http2Connection::newSerial() {
  static std::atomic<uint64_t> last = 0;
  return ++last;
}

}  // namespace netty
