#include "netty_cpp/handler/codec/http2/internal/http2_writer.h"

#include <algorithm>
#include <utility>

#include "netty_cpp/handler/codec/codec_exceptions.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal/octets.h"

namespace netty::internal {
namespace {

constexpr int32_t kFrameHeaderSize = Http2CodecUtil::kFrameHeaderLength;

}  // namespace

void Http2Writer::write(Http2Frame& frame, const ChannelPromise& promise) {
  auto* streamFrame = frame.as<Http2StreamFrame>();
  if (connection_.life.hasFailed()) {
    connection_.events.addWriteToClosedConnection(promise);
  } else if (streamFrame != nullptr && (streamFrame->stream() || !frame.is<Http2WindowUpdateFrame>())) {
    writeToStream(*streamFrame, promise);
  } else {
    writeToConnection(frame);
    output_.addPromise(promise);
  }
}

void Http2Writer::writeToConnection(Http2Frame& frame) {
  if (const auto* settings = frame.as<Http2SettingsFrame>()) {
    connection_.nghttp2.submitSettings(settings->settings());
  } else if (const auto* ping = frame.as<Http2PingFrame>(); ping && !ping->ack()) {
    connection_.nghttp2.submitPing(ping->content());
  } else if (const auto* update = frame.as<Http2WindowUpdateFrame>()) {
    connection_.nghttp2.widenWindow(0, update->windowSizeIncrement());
  } else if (const auto* goAway = frame.as<Http2GoAwayFrame>()) {
    submitGoAway(goAway->error(), goAway->content().readableView());
  } else {
    throw UnsupportedMessageTypeException(fmt::format("the codec writes this {} by itself", frame.name()));
  }
}

void Http2Writer::submitGoAway(Http2Error error, std::string_view debugData) {
  Nghttp2Session::checked(
      nghttp2_submit_goaway(connection_.nghttp2.get(), NGHTTP2_FLAG_NONE, connection_.life.lastAccepted(),
                            static_cast<uint32_t>(error), bytesOf(debugData), debugData.size()),
      "GOAWAY");
  connection_.life.advanceTo(Http2Life::State::kGoingAway);
  if (error != Http2Error::kNoError) hasOwnErrorGoAway_ = true;
}

void Http2Writer::writeGoAway(int32_t lastStreamId, Http2Error error, std::string_view debugData,
                              const ChannelPromise& promise) {
  if (connection_.life.hasFailed()) return connection_.events.addWriteToClosedConnection(promise);
  const bool isServer = connection_.options.isServer;
  if (isServer && lastStreamId == INT32_MAX && error == Http2Error::kNoError) {
    Nghttp2Session::checked(nghttp2_submit_shutdown_notice(connection_.nghttp2.get()), "GOAWAY");
  } else {
    // nghttp2 takes only an id that the client could have used.
    if (isServer) connection_.life.refuseAbove(lastStreamId > 0 ? (lastStreamId - 1) | 1 : 0);
    submitGoAway(error, debugData);
    if (isServer) connection_.streams.closeAll(connection_.life.lastAccepted());
  }
  output_.addPromise(promise);
}

void Http2Writer::writeExtension(uint8_t type, uint8_t flags, int32_t id, ByteBuf payload,
                                 const ChannelPromise& promise) {
  if (connection_.life.hasFailed()) return connection_.events.addWriteToClosedConnection(promise);
  if (type <= NGHTTP2_CONTINUATION || id < 0 || payload.readableBytes() > Http2CodecUtil::kDefaultMaxFrameSize) {
    throw IllegalArgumentException("an extension frame needs a type above 9, a stream id, and at most 16,384 bytes");
  }
  Nghttp2Session::checked(nghttp2_submit_extension(connection_.nghttp2.get(), type, flags, id, nullptr), "the frame");
  extensions_.add(std::move(payload));
  output_.addPromise(promise);
}

ssize_t Http2Writer::packExtension(uint8_t* into, size_t /*size*/, const nghttp2_frame* /*frame*/) {
  const ByteBuf payload = extensions_.takeFront();
  std::ranges::copy(payload.readableView(), into);
  return payload.readableBytes();
}

void Http2Writer::writeToStream(Http2StreamFrame& frame, const ChannelPromise& promise) {
  auto* stream = frame.stream().as<Http2SessionStream>();
  if (stream == nullptr || !connection_.streams.hasMade(*stream)) {
    throw IllegalArgumentException(fmt::format("the {} frame has no stream of this connection", frame.name()));
  }
  const int32_t id = stream->id();
  const bool isLive = connection_.streams.find(id) != nullptr;
  const auto* headers = frame.as<Http2HeadersFrame>();
  const auto* data = frame.as<Http2DataFrame>();

  if (const auto* update = frame.as<Http2WindowUpdateFrame>()) {
    if (update->windowSizeIncrement() < 0) throw IllegalArgumentException("a window cannot shrink");
    if (isLive)
      Nghttp2Session::checked(
          nghttp2_session_consume_stream(connection_.nghttp2.get(), id, update->windowSizeIncrement()), frame.name());
    if (!promise.isVoid()) output_.addPromise(promise);
  } else if (const auto* resetFrame = frame.as<Http2ResetFrame>()) {
    stream->resetAtEnd = resetFrame->error() == Http2Error::kNoError && stream->endWritten && !stream->writes.empty();
    if (isLive && !stream->resetAtEnd) resetOwn(*stream, resetFrame->error());
    if (stream->state() == Http2SessionStream::State::kIdle) connection_.streams.close(*stream);
    output_.addPromise(promise);
  } else if (headers == nullptr && data == nullptr) {
    throw UnsupportedMessageTypeException(fmt::format("the codec cannot write {}", frame.name()));
  } else if (headers == nullptr && !stream->headersWritten && stream->state() != Http2SessionStream::State::kClosed) {
    throw IllegalArgumentException("a stream must start with headers");
  } else if (stream->state() == Http2SessionStream::State::kIdle) {
    if (connection_.options.isServer) throw IllegalStateException("a server cannot open a stream");
    if (nghttp2_session_check_request_allowed(connection_.nghttp2.get()) == 0) {
      throw Http2FrameStreamException(*stream, Http2Error::kRefusedStream, "this connection takes no new streams");
    }
    if (id > 0) connection_.nghttp2.skipToStream(id);
    connection_.streams.openOwn(*stream,
                                connection_.nghttp2.submitHeaders(-1, headers->headers(), headers->isEndStream()));
    stream->noteSubmittedHeaders(headers->isEndStream(), promise);
    stream->inbound.noteRequest(headers->headers());
  } else if (!isLive) {
    connection_.events.addWriteToClosedStream(promise);
  } else if (stream->endWritten) {
    throw IllegalStateException(fmt::format("{} was written after the end of stream {}", frame.name(), id));
  } else if (headers != nullptr && !stream->submitted && stream->writes.empty()) {
    connection_.nghttp2.submitHeaders(id, headers->headers(), headers->isEndStream());
    stream->noteSubmittedHeaders(headers->isEndStream(), promise);
  } else {
    headers != nullptr ? stream->writes.add(headers->headers(), ByteBuf(), headers->isEndStream(), promise)
                       : stream->writes.add(std::nullopt, data->content().retain(), data->isEndStream(), promise);
    stream->endWritten = stream->writes.back().endStream;
    if (data != nullptr) connection_.streams.addQueuedBytes(*stream, data->content().readableBytes());
    submitNext(*stream);
  }
}

void Http2Writer::resetOwn(Http2SessionStream& stream, Http2Error error) {
  connection_.nghttp2.submitReset(stream.id(), error);
  connection_.streams.close(stream);
}

void Http2Writer::submitNext(Http2SessionStream& stream) {
  while (!stream.submitted && !stream.writes.empty()) {
    const Http2SessionStream::Write& next = stream.writes.front();
    if (next.headers) {
      connection_.nghttp2.submitHeaders(stream.id(), *next.headers, next.endStream);
    } else if (!next.data.isReadable() && next.endStream && !connection_.nghttp2.hasSendWindow(stream.id())) {
      // An empty end needs no window (RFC 9113, section 6.9.1), and the peer may open none until it has seen the end.
      // nghttp2 would hold the DATA frame back, so it is given empty trailers, which fillOutput() turns into that
      // frame.
      connection_.nghttp2.submitHeaders(stream.id(), Http2Headers(), true);
    } else if (next.data.isReadable() || next.endStream) {
      const nghttp2_data_provider provider{{.ptr = this}, &onReadData};
      Nghttp2Session::checked(
          nghttp2_submit_data(connection_.nghttp2.get(), NGHTTP2_FLAG_END_STREAM, stream.id(), &provider), "DATA");
    } else {
      finishFirstWrite(stream);  // An empty frame is not sent, because peers count such frames as a flood.
      continue;
    }
    stream.submitted = true;
  }
}

void Http2Writer::finishFirstWrite(Http2SessionStream& stream) {
  output_.addPromise(std::move(stream.writes.front().promise));
  stream.writes.takeFront();
}

ssize_t Http2Writer::onReadData(nghttp2_session*, int32_t id, uint8_t*, size_t size, uint32_t* flags,
                                nghttp2_data_source* source, void*) noexcept {
  auto& self = *static_cast<Http2Writer*>(source->ptr);
  return self.connection_.nghttp2.runCallback([&] { return self.readData(id, size, *flags); });
}

// Fills one DATA frame from the writes at the front, as far as the next headers. The data goes straight to its place in
// the output, not through nghttp2's buffer, and sendData() follows at once with the frame's header.
ssize_t Http2Writer::readData(int32_t id, size_t size, uint32_t& flags) {
  Http2SessionStream* stream = connection_.streams.find(id);
  if (stream == nullptr) return NGHTTP2_ERR_DEFERRED;
  const int64_t room = kFrameHeaderSize + std::min<int64_t>(stream->queuedBytes, static_cast<int64_t>(size));
  std::byte* into = output_.withRoom(room).writableSpan().data() + kFrameHeaderSize;
  flags |= NGHTTP2_DATA_FLAG_NO_COPY;
  size_t filled = 0;
  bool ended = false;
  const auto hasData = [stream] { return !stream->writes.empty() && !stream->writes.front().headers; };
  while (hasData()) {
    ByteBuf& data = stream->writes.front().data;
    const size_t count = std::min<size_t>(data.readableBytes(), size - filled);
    data.readBytes(std::span(into + filled, count));
    filled += count;
    if (data.isReadable()) break;
    ended = stream->writes.front().endStream;
    finishFirstWrite(*stream);
  }
  if (!hasData()) flags |= NGHTTP2_DATA_FLAG_EOF | (ended ? 0 : NGHTTP2_DATA_FLAG_NO_END_STREAM);
  stream->dataDone = !hasData();
  connection_.streams.addQueuedBytes(*stream, -static_cast<int64_t>(filled));
  return static_cast<ssize_t>(filled);
}

int Http2Writer::sendData(nghttp2_frame* /*frame*/, const uint8_t* header, size_t size, nghttp2_data_source*) {
  ByteBuf& bytes = output_.bytes();
  bytes.writeBytes({header, kFrameHeaderSize});
  bytes.writerIndex(bytes.writerIndex() + static_cast<int32_t>(size));
  return output_.isFull() ? NGHTTP2_ERR_PAUSE : 0;
}

int Http2Writer::onFrameSent(const nghttp2_frame* frame) {
  const int32_t id = frame->hd.stream_id;
  const uint8_t type = frame->hd.type;
  Http2SessionStream* stream = connection_.streams.find(id);
  if (type == NGHTTP2_HEADERS) connection_.nghttp2.noteHeadersLeftQueue();
  // If HPACK has put a change of its table's size into the frame, the frame has to go as the trailers that it is.
  if (type == NGHTTP2_HEADERS && frame->hd.length == 0 && stream != nullptr && !stream->writes.front().headers) {
    patch_ = Patch::kEmptyEnd;
    connection_.log.sent({.data = {{0, id, NGHTTP2_DATA, NGHTTP2_FLAG_END_STREAM, 0}, 0}});
  } else {
    connection_.log.sent(*frame);
  }
  const bool ends = type <= NGHTTP2_HEADERS && (frame->hd.flags & NGHTTP2_FLAG_END_STREAM) != 0;
  if (ends) connection_.guard.onEndSent();

  if (type == NGHTTP2_RST_STREAM) {
    connection_.recentResets.add(id);
  } else if (type == NGHTTP2_GOAWAY) {
    goAwaySent(frame->goaway);
  } else if (stream == nullptr) {
    // These headers are the reader's 431, after which the rest of the request is not wanted.
    if (type == NGHTTP2_HEADERS && connection_.options.isServer &&
        nghttp2_session_get_stream_remote_close(connection_.nghttp2.get(), id) == 0) {
      connection_.nghttp2.submitReset(id, Http2Error::kNoError);
    }
  } else if (type == NGHTTP2_HEADERS || (type == NGHTTP2_DATA && stream->dataDone)) {
    if (type == NGHTTP2_HEADERS) finishFirstWrite(*stream);
    if (ends) stream->endLocal();
    if (ends && connection_.events.wantsNotices()) {
      connection_.events.addNotice(make<Http2Notice>(Http2Notice::Kind::kEndSent, id));
    }
    stream->begun = true;
    stream->submitted = false;
    submitNext(*stream);
    if (stream->resetAtEnd && stream->state() == Http2SessionStream::State::kHalfClosedLocal)
      resetOwn(*stream, Http2Error::kNoError);
  }
  return 0;
}

void Http2Writer::goAwaySent(const nghttp2_goaway& goAway) {
  const auto error = static_cast<Http2Error>(goAway.error_code);
  const std::string_view why = textOf(goAway.opaque_data, goAway.opaque_data_len);
  const int32_t last = error == Http2Error::kNoError ? goAway.last_stream_id : connection_.life.lastAccepted();
  connection_.events.addGoAwaySent(last, error, why);
  if (error == Http2Error::kNoError) {
    // A drain's PING is queued only now, because nghttp2 would let it overtake the GOAWAY.
    if (connection_.life.isDraining()) connection_.nghttp2.submitPing(Http2Life::kDrainPing);
    return;
  }
  // nghttp2's own GOAWAY also names the streams that the reader has ignored, which an earlier GOAWAY may have refused.
  patch_ = Patch::kLastStream;
  // An error code ends the connection, whoever chose it (RFC 9113, section 5.4.1).
  if (!connection_.life.advanceTo(Http2Life::State::kFailed) || hasOwnErrorGoAway_) return;
  // nghttp2 reports most of the peer's faults in no other way than by sending such a GOAWAY.
  connection_.events.addFailure(
      Http2Exception(error, fmt::format("{}: {}", nghttp2_http2_strerror(goAway.error_code), why)));
}

int Http2Writer::onFrameNotSent(const nghttp2_frame* frame, int error) {
  if (frame->hd.type != NGHTTP2_HEADERS) return 0;
  connection_.nghttp2.noteHeadersLeftQueue();
  Http2SessionStream* stream = connection_.streams.find(frame->hd.stream_id);
  if (stream == nullptr) return 0;
  const Http2Error code =
      error == NGHTTP2_ERR_START_STREAM_NOT_ALLOWED ? Http2Error::kRefusedStream : Http2Error::kInternalError;
  connection_.streams.report(*stream, code, fmt::format("cannot write HEADERS: {}", nghttp2_strerror(error)));
  stream->begun ? resetOwn(*stream, code) : connection_.streams.close(*stream);
  return 0;
}

// nghttp2 must have run out of output, or these frames might land inside a block of headers.
void Http2Writer::addRefusals() {
  if (connection_.refusals.empty() || connection_.life.hasFailed()) return;
  for (const int32_t id : std::exchange(connection_.refusals, {})) {
    ByteBuf& bytes = output_.withRoom(kFrameHeaderSize + 4);
    bytes.writeMedium(4).writeByte(NGHTTP2_RST_STREAM).writeByte(NGHTTP2_FLAG_NONE).writeInt(id);
    bytes.writeInt(NGHTTP2_STREAM_CLOSED);
    connection_.log.sent({.rst_stream = {{4, id, NGHTTP2_RST_STREAM, NGHTTP2_FLAG_NONE, 0}, NGHTTP2_STREAM_CLOSED}});
  }
}

void Http2Writer::fillOutput() {
  while (!output_.isFull()) {
    const uint8_t* data = nullptr;
    const ssize_t size = nghttp2_session_mem_send(connection_.nghttp2.get(), &data);
    if (size == 0) return addRefusals();
    if (size < 0) {
      if (const Throwable thrown = connection_.nghttp2.takeThrown()) thrown.rethrow();
      throw Http2Exception(Http2Error::kInternalError, nghttp2_strerror(static_cast<int>(size)));
    }
    ByteBuf& bytes = output_.withRoom(size);
    bytes.writeBytes(std::as_bytes(std::span(data, size)));
    if (patch_ == Patch::kNone) continue;
    const int32_t start = bytes.writerIndex() - static_cast<int32_t>(size);
    if (std::exchange(patch_, Patch::kNone) == Patch::kEmptyEnd) {
      bytes.setShort(start + 3, NGHTTP2_DATA << 8 | NGHTTP2_FLAG_END_STREAM);
    } else {
      bytes.setInt(start + kFrameHeaderSize, connection_.life.lastAccepted());
    }
  }
}

}  // namespace netty::internal
