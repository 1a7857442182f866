#include "netty_cpp/handler/codec/http2/internal/http2_session.h"

#include <algorithm>
#include <utility>

#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal_logger.h"

namespace netty::internal {
namespace {

// How long a drain waits for the answer to its PING.
constexpr std::chrono::seconds kDrainPingTimeout{2};

}  // namespace

void Http2SessionState::refuse(int32_t id, Http2Error error, const std::string& why) {
  nghttp2.submitReset(id, error);
  if (Http2SessionStream* stream = streams.find(id)) {
    streams.report(*stream, error, fmt::format("stream {} failed: {}", id, why));
    streams.close(*stream);
  } else {
    static constexpr InternalLogger kLogger("netty.Http2FrameCodec");
    kLogger.debug("The request on stream {} is refused: {}", id, why);
  }
  guard.onReset();
}

void Http2SessionState::goAway() {
  if (!life.advanceTo(Http2Life::State::kGoingAway)) return;
  nghttp2_submit_goaway(nghttp2.get(), NGHTTP2_FLAG_NONE, life.lastAccepted(), NGHTTP2_NO_ERROR, nullptr, 0);
}

void Http2SessionState::fail(Http2Error error, Throwable cause) {
  if (!life.advanceTo(Http2Life::State::kFailed)) return;
  nghttp2_session_terminate_session2(nghttp2.get(), life.lastAccepted(), static_cast<uint32_t>(error));
  if (cause) events.addFailure(std::move(cause));
}

// Makes a method of the session's reader or writer into a function that nghttp2 can call.
template <auto kPart, class Result, class Part, class... Args, Result (Part::*kMethod)(Args...)>
struct Http2Session::Callback<kPart, kMethod> {
  static Result call(nghttp2_session*, Args... args, void* userData) noexcept {
    auto& self = *static_cast<Http2Session*>(userData);
    return self.connection_.nghttp2.runCallback([&] { return (self.*kPart.*kMethod)(args...); });
  }
};

void Http2Session::setCallbacks(nghttp2_session_callbacks* on) {
  constexpr auto kReader = &Http2Session::reader_;
  constexpr auto kWriter = &Http2Session::writer_;
  nghttp2_session_callbacks_set_on_begin_headers_callback(on, Callback<kReader, &Http2Reader::onBeginHeaders>::call);
  nghttp2_session_callbacks_set_on_header_callback2(on, Callback<kReader, &Http2Reader::onHeader>::call);
  nghttp2_session_callbacks_set_on_invalid_frame_recv_callback(on,
                                                               Callback<kReader, &Http2Reader::onInvalidFrame>::call);
  nghttp2_session_callbacks_set_on_data_chunk_recv_callback(on, Callback<kReader, &Http2Reader::onDataChunk>::call);
  nghttp2_session_callbacks_set_on_frame_recv_callback(on, Callback<kReader, &Http2Reader::onFrameReceived>::call);
  nghttp2_session_callbacks_set_send_data_callback(on, Callback<kWriter, &Http2Writer::sendData>::call);
  nghttp2_session_callbacks_set_pack_extension_callback(on, Callback<kWriter, &Http2Writer::packExtension>::call);
  nghttp2_session_callbacks_set_on_frame_send_callback(on, Callback<kWriter, &Http2Writer::onFrameSent>::call);
  nghttp2_session_callbacks_set_on_frame_not_send_callback(on, Callback<kWriter, &Http2Writer::onFrameNotSent>::call);
  nghttp2_session_callbacks_set_on_stream_close_callback(on, Callback<kReader, &Http2Reader::onStreamClose>::call);
}

void Http2Session::receive(const ByteBuf& input, std::chrono::steady_clock::time_point now) {
  if (hasFailed()) return;
  hasInput_ = hasInput_ || input.isReadable();
  connection_.guard.onInput(now);
  reader_.setInput(input);
  if (const int error = connection_.nghttp2.runCallback([&] { return screen_.receive(input.readableView(), now); })) {
    failToReceive(error);
  }
}

Http2SessionStream& Http2Session::upgrade(const Http2Settings& peerSettings) {
  if (hasInput_ || hasFailed()) throw Http2Exception(Http2Error::kProtocolError, "it is too late for an upgrade");
  reader_.hideOneSettingsFrame();
  connection_.nghttp2.upgrade(peerSettings);
  constexpr int32_t kId = Http2CodecUtil::kHttpUpgradeStreamId;
  if (connection_.options.isServer) {
    connection_.life.accept(kId);
    isUpgradedServer_ = true;
    Http2SessionStream& stream = connection_.streams.openForPeer(kId);
    stream.endRemote();
    return stream;
  }
  const Ref<Http2SessionStream> stream = connection_.streams.newStream();
  connection_.streams.openOwn(*stream, kId);
  stream->begun = stream->headersWritten = stream->endWritten = true;
  stream->endLocal();
  connection_.events.addChange(stream, Http2FrameStreamEvent::Type::kOpened);
  return *stream;
}

void Http2Session::drain(TimePoint now) {
  if (!connection_.options.isServer) return goAway();
  if (!connection_.life.advanceTo(Http2Life::State::kDraining)) return;
  drainStart_ = now;
  nghttp2_submit_shutdown_notice(connection_.nghttp2.get());
}

bool Http2Session::waitsForPeer() const {
  const Http2Options& options = connection_.options;
  return connection_.life.isDraining() || (screen_.unfinishedBlockStart() && options.isServer &&
                                           options.requestHeadTimeout != Duration() && !hasFailed());
}

void Http2Session::checkTime(TimePoint now, bool isReading) {
  if (connection_.life.isDraining() && now - drainStart_ >= kDrainPingTimeout) goAway();
  const std::optional<TimePoint> blockStart = screen_.unfinishedBlockStart();
  const Duration limit = connection_.options.requestHeadTimeout;
  if (!blockStart || limit == Duration()) return;
  if (std::exchange(checkedBlockStart_, *blockStart) != *blockStart) timeInBlock_ = {};
  if (isReading) timeInBlock_ += now - std::max(*blockStart, lastCheck_);
  lastCheck_ = now;
  if (timeInBlock_ < limit) return;
  fail(Http2Error::kEnhanceYourCalm,
       Http2Exception(Http2Error::kEnhanceYourCalm, "a block of headers took longer than requestHeadTimeout"));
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
  connection_.events.addGoAwaySent(lastStream, code, "");
}

std::optional<Http2Output::Batch> Http2Session::takeOutput(ByteBufAllocator& alloc) {
  // curl gives up if more than 32 KiB come together with the 101, so the response waits for the client's preface.
  if (awaitsPreface() && !connection_.life.hasStartedDrain()) return std::nullopt;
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
