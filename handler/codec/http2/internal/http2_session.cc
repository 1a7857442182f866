#include "netty_cpp/handler/codec/http2/internal/http2_session.h"

namespace netty::internal {

// Makes a method of the session's reader or writer into a function that nghttp2 can call.
template <auto kPart, class Part, class... Args, int (Part::*kMethod)(Args...)>
struct Http2Session::Callback<kPart, kMethod> {
  static int call(nghttp2_session*, Args... args, void* userData) noexcept {
    auto& self = *static_cast<Http2Session*>(userData);
    return self.connection_.nghttp2.runCallback([&] { return (self.*kPart.*kMethod)(args...); });
  }
};

void Http2Session::setCallbacks(nghttp2_session_callbacks* on) {
  constexpr auto kReader = &Http2Session::reader_;
  constexpr auto kWriter = &Http2Session::writer_;
  nghttp2_session_callbacks_set_on_begin_frame_callback(on, Callback<kReader, &Http2Reader::onBeginFrame>::call);
  nghttp2_session_callbacks_set_on_begin_headers_callback(on, Callback<kReader, &Http2Reader::onBeginHeaders>::call);
  nghttp2_session_callbacks_set_on_header_callback2(on, Callback<kReader, &Http2Reader::onHeader>::call);
  nghttp2_session_callbacks_set_on_invalid_header_callback(on, Callback<kReader, &Http2Reader::onInvalidHeader>::call);
  nghttp2_session_callbacks_set_on_data_chunk_recv_callback(on, Callback<kReader, &Http2Reader::onDataChunk>::call);
  nghttp2_session_callbacks_set_on_frame_recv_callback(on, Callback<kReader, &Http2Reader::onFrameReceived>::call);
  nghttp2_session_callbacks_set_send_data_callback(on, Callback<kWriter, &Http2Writer::sendData>::call);
  nghttp2_session_callbacks_set_on_frame_send_callback(on, Callback<kWriter, &Http2Writer::onFrameSent>::call);
  nghttp2_session_callbacks_set_on_frame_not_send_callback(on, Callback<kWriter, &Http2Writer::onFrameNotSent>::call);
  nghttp2_session_callbacks_set_on_stream_close_callback(on, Callback<kReader, &Http2Reader::onStreamClose>::call);
}

void Http2Session::receive(const ByteBuf& input, std::chrono::steady_clock::time_point now) {
  if (hasFailed()) return;
  if (const int error = reader_.receive(input, now)) failToReceive(error);
}

// nghttp2 can send nothing after a fatal error, so the session spells out the GOAWAY by itself.
void Http2Session::failToReceive(int error) {
  connection_.life.advanceTo(Http2Life::State::kUnusable);
  Http2Error code = Http2Error::kInternalError;
  if (error == NGHTTP2_ERR_BAD_CLIENT_MAGIC) code = Http2Error::kProtocolError;
  if (error == NGHTTP2_ERR_TOO_MANY_CONTINUATIONS) code = Http2Error::kEnhanceYourCalm;
  Throwable cause = connection_.nghttp2.takeThrown();
  if (!cause) cause = Http2Exception(code, nghttp2_strerror(error));
  if (const auto* known = cause.as<Http2Exception>()) code = known->error();
  connection_.events.addFailure(std::move(cause));
  output_.failPromises(connection_.events);

  const int32_t lastStream = connection_.life.lastAccepted();
  ByteBuf goAway = Unpooled::buffer();
  goAway.writeMedium(8).writeByte(NGHTTP2_GOAWAY).writeByte(NGHTTP2_FLAG_NONE).writeInt(0);
  goAway.writeInt(lastStream).writeInt(static_cast<int32_t>(code));
  output_.replaceBytes(std::move(goAway));
  nghttp2_frame written{.goaway = {}};
  written.hd.type = NGHTTP2_GOAWAY;
  written.goaway.last_stream_id = lastStream;
  written.goaway.error_code = static_cast<uint32_t>(code);
  connection_.log.sent(written);
}

std::optional<Http2Output::Batch> Http2Session::takeOutput(ByteBufAllocator& alloc) {
  output_.useAllocator(alloc);
  try {
    if (!connection_.life.isUnusable()) writer_.fillOutput();
  } catch (...) {
    // A frame may be missing from the output, which would leave the peer's header table out of step. So nothing more
    // can be sent, not even a GOAWAY.
    const bool isFirstFailure = !hasFailed();
    connection_.life.advanceTo(Http2Life::State::kUnusable);
    output_.replaceBytes({});
    if (isFirstFailure) connection_.events.addFailure(Throwable::current());
    abandon();
  }
  return output_.take();
}

void Http2Session::abandon() {
  connection_.life.advanceTo(Http2Life::State::kFailed);
  output_.failPromises(connection_.events);
  connection_.streams.closeAll();
}

bool Http2Session::isFinished() const {
  nghttp2_session* session = connection_.nghttp2.get();
  return connection_.life.isUnusable() ||
         (nghttp2_session_want_read(session) == 0 && nghttp2_session_want_write(session) == 0);
}

}  // namespace netty::internal
