// Setting a session up, and ending it and its streams.
#include "netty_cpp/handler/codec/http2/internal/http2_session.h"

#include <algorithm>
#include <atomic>

#include "netty_cpp/handler/codec/http2/internal/nghttp2_memory.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/util/format.h"

namespace netty::internal {
namespace {

std::atomic<uint64_t> lastSerial = 0;

template <class T>
std::unique_ptr<T, void (*)(T*)> owned(int (*create)(T**), void (*destroy)(T*)) {
  T* made = nullptr;
  if (create(&made) != 0) throw std::bad_alloc();
  return {made, destroy};
}

}  // namespace

// A member function as a callback. Nothing may be thrown through nghttp2.
template <class Result, class... Args, Result (Http2Session::*kMethod)(Args...)>
struct Http2Session::Callback<kMethod> {
  static Result call(nghttp2_session*, Args... args, void* userData) noexcept {
    auto& self = *static_cast<Http2Session*>(userData);
    try {
      return (self.*kMethod)(args...);
    } catch (...) {
      self.thrown_ = Throwable::current();
      return NGHTTP2_ERR_CALLBACK_FAILURE;
    }
  }
};

Http2Session::Http2Session(const Http2Options& options)
    : options_(options), serial_(++lastSerial), dataReader_(&Callback<&Http2Session::readData>::call) {
  const auto callbacks = owned(nghttp2_session_callbacks_new, nghttp2_session_callbacks_del);
  nghttp2_session_callbacks* on = callbacks.get();
  nghttp2_session_callbacks_set_on_begin_frame_callback(on, Callback<&Http2Session::onBeginFrame>::call);
  nghttp2_session_callbacks_set_on_begin_headers_callback(on, Callback<&Http2Session::onBeginHeaders>::call);
  nghttp2_session_callbacks_set_on_header_callback2(on, Callback<&Http2Session::onHeader>::call);
  nghttp2_session_callbacks_set_on_invalid_header_callback(on, Callback<&Http2Session::onInvalidHeader>::call);
  nghttp2_session_callbacks_set_on_data_chunk_recv_callback(on, Callback<&Http2Session::onDataChunk>::call);
  nghttp2_session_callbacks_set_on_frame_recv_callback(on, Callback<&Http2Session::onFrameReceived>::call);
  nghttp2_session_callbacks_set_send_data_callback(on, Callback<&Http2Session::sendData>::call);
  nghttp2_session_callbacks_set_on_frame_send_callback(on, Callback<&Http2Session::onFrameSent>::call);
  nghttp2_session_callbacks_set_on_frame_not_send_callback(on, Callback<&Http2Session::onFrameNotSent>::call);
  nghttp2_session_callbacks_set_on_stream_close_callback(on, Callback<&Http2Session::onStreamClose>::call);

  Http2Settings settings = Http2Settings::defaultSettings();
  for (const auto& [key, value] : options_.settings.entries()) settings.put(key, value);
  if (!options_.isServer) settings.put(Http2Settings::kEnablePush, 0);

  const auto option = owned(nghttp2_option_new, nghttp2_option_del);
  nghttp2_option_set_no_auto_window_update(option.get(), 1);
  nghttp2_option_set_no_closed_streams(option.get(), 1);
  // nghttp2's own limits go past ours, so that ours are the ones that count.
  nghttp2_option_set_max_outbound_ack(option.get(), SIZE_MAX);
  nghttp2_option_set_stream_reset_rate_limit(option.get(), UINT32_MAX, UINT32_MAX);
  // This one remains, for a block that is ignored and so never reaches onHeader().
  const size_t largestBlock = *settings.maxHeaderListSize() + Http2FloodGuard::kHeaderListSlack;
  nghttp2_option_set_max_continuations(
      option.get(), options_.maxSmallContinuationFrames + largestBlock / Http2FloodGuard::kSmallContinuation + 2);

  const auto create = options_.isServer ? nghttp2_session_server_new3 : nghttp2_session_client_new3;
  nghttp2_mem memory = pooledNghttp2Memory();
  if (create(&session_, on, this, option.get(), &memory) != 0) throw std::bad_alloc();
  try {
    submitSettings(settings);
  } catch (...) {
    nghttp2_session_del(session_);
    throw;
  }
  // The connection's window is given back as data comes, so it only has to be wide enough not to slow the streams.
  const int64_t window = std::clamp<int64_t>(2 * settings.initialWindowSize().value_or(0), 1 << 20, INT32_MAX);
  nghttp2_session_set_local_window_size(session_, NGHTTP2_FLAG_NONE, 0, static_cast<int32_t>(window));
}

Http2Session::~Http2Session() { nghttp2_session_del(session_); }

void Http2Session::submitSettings(const Http2Settings& settings) {
  if (settings.get(Http2Settings::kEnablePush) == 1) throw IllegalArgumentException("server push is not supported");
  std::vector<nghttp2_settings_entry> entries;
  for (const auto& [key, value] : settings.entries()) entries.push_back({key, value});
  if (const int error = nghttp2_submit_settings(session_, NGHTTP2_FLAG_NONE, entries.data(), entries.size())) {
    throw IllegalArgumentException(fmt::format("the settings are refused: {}", nghttp2_strerror(error)));
  }
  maxHeaderListSize_ = settings.maxHeaderListSize().value_or(maxHeaderListSize_);
}

Ref<Http2FrameStream> Http2Session::newStream() const { return make<Stream>(serial_); }

Http2Session::Stream* Http2Session::find(int32_t id) const {
  const auto found = streams_.find(id);
  return found == streams_.end() ? nullptr : found->second.get();
}

std::optional<Http2Session::Event> Http2Session::nextEvent() {
  std::optional<Event> event;
  if (events_.empty()) return event;
  event.emplace(std::move(events_.front()));
  events_.pop_front();
  return event;
}

// From here on, whatever nghttp2 says of the stream is ignored.
void Http2Session::closeStream(Stream& stream) {
  Ref<Stream> kept = stream;
  stream.close();
  streams_.erase(stream.id());
  queuedBytes_ -= std::exchange(stream.queuedBytes, 0);
  for (; !stream.writes.empty(); stream.writes.pop_front()) {
    events_.emplace_back(FailedWrite{stream.writes.front().promise, ClosedChannelException("the stream is closed")});
  }
  events_.emplace_back(Http2FrameStreamEvent{std::move(kept), Http2FrameStreamEvent::Type::kClosed});
}

void Http2Session::reset(int32_t id, Http2Error error) {
  if (nghttp2_submit_rst_stream(session_, NGHTTP2_FLAG_NONE, id, static_cast<uint32_t>(error)) != 0)
    throw std::bad_alloc();
}

int Http2Session::onStreamClose(int32_t id, uint32_t error) {
  Stream* stream = find(id);
  if (stream == nullptr) return 0;
  if (error != NGHTTP2_NO_ERROR) {
    events_.emplace_back(
        Http2FrameStreamException(*stream, static_cast<Http2Error>(error),
                                  fmt::format("stream {} failed: {}", id, nghttp2_http2_strerror(error))));
  }
  closeStream(*stream);
  return 0;
}

void Http2Session::goAway() {
  if (failed_ || std::exchange(goAwayWritten_, true)) return;
  nghttp2_submit_goaway(session_, NGHTTP2_FLAG_NONE, lastAccepted_, NGHTTP2_NO_ERROR, nullptr, 0);
}

void Http2Session::fail(const Http2Exception& cause) {
  if (std::exchange(failed_, true)) return;
  nghttp2_session_terminate_session2(session_, lastAccepted_, static_cast<uint32_t>(cause.error()));
  events_.emplace_back(cause);
}

void Http2Session::failFatally(int error) {
  failed_ = unusable_ = true;
  Http2Error code = Http2Error::kInternalError;
  if (error == NGHTTP2_ERR_BAD_CLIENT_MAGIC) code = Http2Error::kProtocolError;
  if (error == NGHTTP2_ERR_TOO_MANY_CONTINUATIONS) code = Http2Error::kEnhanceYourCalm;
  const Throwable cause = thrown_ ? std::exchange(thrown_, {}) : Http2Exception(code, nghttp2_strerror(error));
  if (const auto* known = cause.as<Http2Exception>()) code = known->error();
  events_.emplace_back(cause);
  failUnsent();
  output_ = Unpooled::buffer();
  output_.writeMedium(8).writeByte(NGHTTP2_GOAWAY).writeByte(NGHTTP2_FLAG_NONE).writeInt(0);
  output_.writeInt(lastAccepted_).writeInt(static_cast<int32_t>(code));
  nghttp2_frame written{.goaway = {}};
  written.hd.type = NGHTTP2_GOAWAY;
  written.goaway.last_stream_id = lastAccepted_;
  written.goaway.error_code = static_cast<uint32_t>(code);
  log("OUTBOUND", written);
}

void Http2Session::failUnsent() {
  for (ChannelPromise& promise : std::exchange(sent_, {})) {
    events_.emplace_back(FailedWrite{std::move(promise), ClosedChannelException("the connection is closed")});
  }
}

void Http2Session::abandon() {
  failed_ = true;
  failUnsent();
  while (!streams_.empty()) closeStream(*streams_.begin()->second);
}

bool Http2Session::isFinished() const {
  return unusable_ || (nghttp2_session_want_read(session_) == 0 && nghttp2_session_want_write(session_) == 0);
}

}  // namespace netty::internal
