#include "netty_cpp/handler/codec/http2/internal/nghttp2_session.h"

#include <dlfcn.h>

#include <vector>

#include "netty_cpp/handler/codec/http2/internal/http2_flood_guard.h"
#include "netty_cpp/handler/codec/http2/internal/http2_settings_payload.h"
#include "netty_cpp/handler/codec/http2/internal/nghttp2_memory.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal/octets.h"

namespace netty::internal {
namespace {

template <class T>
std::unique_ptr<T, void (*)(T*)> owned(int (*create)(T**), void (*destroy)(T*)) {
  T* made = nullptr;
  if (create(&made) != 0) throw std::bad_alloc();
  return {made, destroy};
}

// nghttp2 1.67 has added a limit on the frames that it ignores, which the data on a few cancelled streams is enough to
// reach. The library that is loaded may be newer than its headers were.
void liftGlitchLimit(nghttp2_option* option) {
#if NGHTTP2_VERSION_NUM >= 0x014300
  nghttp2_option_set_glitch_rate_limit(option, UINT32_MAX, UINT32_MAX);
#else
  using Setter = void (*)(nghttp2_option*, uint64_t, uint64_t);
  static const auto set = reinterpret_cast<Setter>(dlsym(RTLD_DEFAULT, "nghttp2_option_set_glitch_rate_limit"));
  if (set != nullptr) set(option, UINT32_MAX, UINT32_MAX);
#endif
}

}  // namespace

Nghttp2Session::Nghttp2Session(const Http2Options& options, void (*setCallbacks)(nghttp2_session_callbacks*),
                               void* userData) {
  const auto callbacks = owned(nghttp2_session_callbacks_new, nghttp2_session_callbacks_del);
  setCallbacks(callbacks.get());

  const Http2Settings settings = options.firstSettings();

  const auto option = owned(nghttp2_option_new, nghttp2_option_del);
  nghttp2_option_set_no_auto_window_update(option.get(), 1);
  // The Http2FrameScreen and the Http2BlockCheck do these two jobs instead.
  nghttp2_option_set_no_closed_streams(option.get(), 1);
  nghttp2_option_set_no_http_messaging(option.get(), 1);
  // nghttp2's own limits are set beyond the flood guard's, so that the guard's limits are the ones that count.
  nghttp2_option_set_max_outbound_ack(option.get(), SIZE_MAX);
  nghttp2_option_set_stream_reset_rate_limit(option.get(), UINT32_MAX, UINT32_MAX);
  liftGlitchLimit(option.get());
  // nghttp2's limit on CONTINUATION frames remains, for a header block that nghttp2 ignores and never shows the reader.
  const size_t largestBlock = *settings.maxHeaderListSize() + Http2FloodGuard::kHeaderListSlack;
  nghttp2_option_set_max_continuations(
      option.get(), options.maxSmallContinuationFrames + largestBlock / Http2FloodGuard::kSmallContinuation + 2);

  const auto create = options.isServer ? nghttp2_session_server_new3 : nghttp2_session_client_new3;
  nghttp2_mem memory = pooledNghttp2Memory();
  nghttp2_session* created = nullptr;
  if (create(&created, callbacks.get(), userData, option.get(), &memory) != 0) throw std::bad_alloc();
  session_.reset(created);
  submitSettings(settings);
  // The connection's window is given back as data comes, so the window only has to be wide enough not to slow the
  // streams.
  const int64_t window = std::clamp<int64_t>(2 * settings.initialWindowSize().value_or(0), 1 << 20, INT32_MAX);
  nghttp2_session_set_local_window_size(get(), NGHTTP2_FLAG_NONE, 0, static_cast<int32_t>(window));
}

void Nghttp2Session::submitSettings(const Http2Settings& settings) {
  if (settings.get(Http2Settings::kEnablePush) == 1) throw IllegalArgumentException("server push is not supported");
  std::vector<nghttp2_settings_entry> entries;
  for (const auto& [key, value] : settings.entries()) entries.push_back({key, value});
  if (const int error = nghttp2_submit_settings(get(), NGHTTP2_FLAG_NONE, entries.data(), entries.size())) {
    throw IllegalArgumentException(fmt::format("the settings are refused: {}", nghttp2_strerror(error)));
  }
  maxHeaderListSize_ = settings.maxHeaderListSize().value_or(maxHeaderListSize_);
  maxConcurrentStreams_ = settings.maxConcurrentStreams().value_or(maxConcurrentStreams_);
  if (settings.connectProtocolEnabled() == true) allowsProtocolHeader_ = true;
}

void Nghttp2Session::submitPing(int64_t content) {
  ByteBuf bytes = Unpooled::buffer(sizeof(content));
  bytes.writeLong(content);
  checked(nghttp2_submit_ping(get(), NGHTTP2_FLAG_NONE, bytesOf(bytes.readableView())), "PING");
}

void Nghttp2Session::widenWindow(int32_t id, int32_t increment) {
  if (increment < 0) throw IllegalArgumentException("a window cannot shrink");
  const int64_t window = id == 0 ? nghttp2_session_get_effective_local_window_size(get())
                                 : nghttp2_session_get_stream_effective_local_window_size(get(), id);
  const auto wider = static_cast<int32_t>(std::min<int64_t>(window + increment, INT32_MAX));
  if (window >= 0) checked(nghttp2_session_set_local_window_size(get(), NGHTTP2_FLAG_NONE, id, wider), "WINDOW_UPDATE");
}

// Whether the request was HEAD matters only to nghttp2's checks of messages, which are off.
void Nghttp2Session::upgrade(const Http2Settings& peerSettings) {
  const std::string payload = settingsPayloadOf(peerSettings);
  if (const int error = nghttp2_session_upgrade2(get(), bytesOf(payload), payload.size(), 0, nullptr)) {
    throw Http2Exception(Http2Error::kProtocolError, fmt::format("cannot upgrade: {}", nghttp2_strerror(error)));
  }
}

void Nghttp2Session::skipToStream(int32_t id) {
  if (nghttp2_session_set_next_stream_id(get(), id) == 0) return;
  throw Http2Exception(Http2Error::kProtocolError, fmt::format("stream {} cannot open after a later one has", id));
}

void Nghttp2Session::submitReset(int32_t id, Http2Error error) {
  if (nghttp2_submit_rst_stream(get(), NGHTTP2_FLAG_NONE, id, static_cast<uint32_t>(error)) != 0)
    throw std::bad_alloc();
}

int32_t Nghttp2Session::submitHeaders(int32_t id, const Http2Headers& headers, bool endStream) {
  PooledVector<nghttp2_nv> fields;
  fields.reserve(headers.size());
  for (const auto& [name, value] : headers) {
    fields.push_back({const_cast<uint8_t*>(bytesOf(name)), const_cast<uint8_t*>(bytesOf(value)), name.view().size(),
                      value.view().size(), NGHTTP2_NV_FLAG_NONE});
  }
  const uint8_t flags = endStream ? NGHTTP2_FLAG_END_STREAM : NGHTTP2_FLAG_NONE;
  const int32_t newId =
      checked(nghttp2_submit_headers(get(), flags, id, nullptr, fields.data(), fields.size(), nullptr), "HEADERS");
  ++queuedHeaders_;
  return newId;
}

void Nghttp2Session::throwUnwritable(int result, std::string_view frameName) {
  throw Http2Exception(Http2Error::kInternalError,
                       fmt::format("cannot write {}: {}", frameName, nghttp2_strerror(result)));
}

}  // namespace netty::internal
