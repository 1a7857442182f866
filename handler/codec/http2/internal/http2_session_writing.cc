// From writes to bytes.
#include <algorithm>

#include "netty_cpp/handler/codec/codec_exceptions.h"
#include "netty_cpp/handler/codec/http2/internal/http2_session.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/write_buffer_water_mark.h"
#include "netty_cpp/util/format.h"

namespace netty::internal {
namespace {

constexpr int32_t kEnoughOutput = 32 * 1024;
constexpr int32_t kFrameHeaderSize = Http2CodecUtil::kFrameHeaderLength;

const uint8_t* bytesOf(std::string_view text) { return reinterpret_cast<const uint8_t*>(text.data()); }

int checked(int result, std::string_view frame) {
  if (result >= 0) return result;
  throw Http2Exception(Http2Error::kInternalError, fmt::format("cannot write {}: {}", frame, nghttp2_strerror(result)));
}

}  // namespace

void Http2Session::write(Http2Frame& frame, const ChannelPromise& promise) {
  if (failed_) {
    events_.emplace_back(FailedWrite{promise, ClosedChannelException("the connection is closed")});
  } else if (auto* streamFrame = frame.as<Http2StreamFrame>()) {
    writeToStream(*streamFrame, promise);
  } else {
    writeToConnection(frame);
    sent_.push_back(promise);
  }
}

void Http2Session::writeToConnection(Http2Frame& frame) {
  if (const auto* settings = frame.as<Http2SettingsFrame>()) {
    submitSettings(settings->settings());
  } else if (const auto* ping = frame.as<Http2PingFrame>(); ping && !ping->ack()) {
    ByteBuf content = Unpooled::buffer(sizeof(int64_t));
    content.writeLong(ping->content());
    checked(nghttp2_submit_ping(session_, NGHTTP2_FLAG_NONE, bytesOf(content.readableView())), frame.name());
  } else if (const auto* goAway = frame.as<Http2GoAwayFrame>()) {
    const std::string_view text = goAway->content().readableView();
    checked(nghttp2_submit_goaway(session_, NGHTTP2_FLAG_NONE, lastAccepted_, goAway->errorCode(), bytesOf(text),
                                  text.size()),
            frame.name());
    goAwayWritten_ = true;
    if (goAway->error() != Http2Error::kNoError) ++queuedOwnGoAways_;
  } else {
    throw UnsupportedMessageTypeException(fmt::format("the codec writes this {} by itself", frame.name()));
  }
}

void Http2Session::writeToStream(Http2StreamFrame& frame, const ChannelPromise& promise) {
  auto* stream = frame.stream().as<Stream>();
  if (stream == nullptr || stream->session != serial_) {
    throw IllegalArgumentException(fmt::format("the {} frame has no stream of this connection", frame.name()));
  }
  const int32_t id = stream->id();
  const bool isLive = find(id) != nullptr;
  const auto* headers = frame.as<Http2HeadersFrame>();
  const auto* data = frame.as<Http2DataFrame>();

  if (const auto* update = frame.as<Http2WindowUpdateFrame>()) {
    if (update->windowSizeIncrement() < 0) throw IllegalArgumentException("a window cannot shrink");
    if (isLive) checked(nghttp2_session_consume_stream(session_, id, update->windowSizeIncrement()), frame.name());
    if (!promise.isVoid()) sent_.push_back(promise);
  } else if (const auto* resetFrame = frame.as<Http2ResetFrame>()) {
    stream->resetAtEnd = resetFrame->error() == Http2Error::kNoError && stream->endWritten && !stream->writes.empty();
    if (isLive && !stream->resetAtEnd) resetOwn(*stream, resetFrame->error());
    if (stream->state() == Stream::State::kIdle) closeStream(*stream);
    sent_.push_back(promise);
  } else if (headers == nullptr && data == nullptr) {
    throw UnsupportedMessageTypeException(fmt::format("the codec cannot write {}", frame.name()));
  } else if (stream->state() == Stream::State::kIdle) {
    if (headers == nullptr) throw IllegalStateException("a stream must start with headers");
    if (options_.isServer) throw IllegalStateException("a server cannot open a stream");
    if (nghttp2_session_check_request_allowed(session_) == 0) {
      throw Http2FrameStreamException(*stream, Http2Error::kRefusedStream, "this connection takes no new streams");
    }
    stream->open(submitHeaders(-1, headers->headers(), headers->isEndStream()));
    streams_[stream->id()] = *stream;
    stream->noteSubmittedHeaders(headers->isEndStream(), promise);
  } else if (!isLive) {
    events_.emplace_back(FailedWrite{promise, ClosedChannelException("the stream is closed")});
  } else if (stream->endWritten) {
    throw IllegalStateException(fmt::format("{} was written after the end of stream {}", frame.name(), id));
  } else if (headers != nullptr && !stream->submitted && stream->writes.empty()) {
    submitHeaders(id, headers->headers(), headers->isEndStream());
    stream->noteSubmittedHeaders(headers->isEndStream(), promise);
  } else {
    stream->writes.push_back(headers != nullptr
                                 ? Stream::Write{headers->headers(), {}, headers->isEndStream(), promise}
                                 : Stream::Write{std::nullopt, data->content().retain(), data->isEndStream(), promise});
    stream->endWritten = stream->writes.back().endStream;
    if (data != nullptr) addQueuedBytes(*stream, data->content().readableBytes());
    submitNext(*stream);
  }
}

void Http2Session::resetOwn(Stream& stream, Http2Error error) {
  reset(stream.id(), error);
  if (stream.begun) ++queuedOwnResets_;
  closeStream(stream);
}

void Http2Session::submitNext(Stream& stream) {
  while (!stream.submitted && !stream.writes.empty()) {
    const Stream::Write& next = stream.writes.front();
    if (next.headers) {
      submitHeaders(stream.id(), *next.headers, next.endStream);
    } else if (next.data.isReadable() || next.endStream) {
      const nghttp2_data_provider provider{{}, dataReader_};
      checked(nghttp2_submit_data(session_, NGHTTP2_FLAG_END_STREAM, stream.id(), &provider), "DATA");
    } else {
      finishFirstWrite(stream);  // Peers count empty frames against us.
      continue;
    }
    stream.submitted = true;
  }
}

int32_t Http2Session::submitHeaders(int32_t id, const Http2Headers& headers, bool endStream) {
  PooledVector<nghttp2_nv> fields;
  fields.reserve(headers.size());
  for (const auto& [name, value] : headers) {
    fields.push_back({const_cast<uint8_t*>(bytesOf(name)), const_cast<uint8_t*>(bytesOf(value)), name.view().size(),
                      value.view().size(), NGHTTP2_NV_FLAG_NONE});
  }
  const uint8_t flags = endStream ? NGHTTP2_FLAG_END_STREAM : NGHTTP2_FLAG_NONE;
  const int32_t newId =
      checked(nghttp2_submit_headers(session_, flags, id, nullptr, fields.data(), fields.size(), nullptr), "HEADERS");
  ++queuedHeaders_;
  return newId;
}

void Http2Session::finishFirstWrite(Stream& stream) {
  sent_.push_back(std::move(stream.writes.front().promise));
  stream.writes.pop_front();
}

void Http2Session::addQueuedBytes(Stream& stream, int64_t count) {
  const WriteBufferWaterMark marks;
  stream.queuedBytes += count;
  queuedBytes_ += count;
  const bool writable = stream.isWritable() ? stream.queuedBytes <= marks.high() : stream.queuedBytes < marks.low();
  if (writable == stream.isWritable()) return;
  stream.setWritable(writable);
  events_.emplace_back(Http2FrameStreamEvent{stream, Http2FrameStreamEvent::Type::kWritability});
}

// Fills one DATA frame from the writes at the front, as far as the next headers. The data goes straight to its place in
// the output, not through nghttp2's buffer, and sendData() follows at once with the frame's header.
ssize_t Http2Session::readData(int32_t id, uint8_t* /*into*/, size_t size, uint32_t* flags, nghttp2_data_source*) {
  Stream* stream = find(id);
  if (stream == nullptr) return NGHTTP2_ERR_DEFERRED;
  const int64_t room = kFrameHeaderSize + std::min<int64_t>(stream->queuedBytes, static_cast<int64_t>(size));
  std::byte* into = outputWithRoom(room).writableSpan().data() + kFrameHeaderSize;
  *flags |= NGHTTP2_DATA_FLAG_NO_COPY;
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
  if (!hasData()) *flags |= NGHTTP2_DATA_FLAG_EOF | (ended ? 0 : NGHTTP2_DATA_FLAG_NO_END_STREAM);
  stream->dataDone = !hasData();
  addQueuedBytes(*stream, -static_cast<int64_t>(filled));
  return static_cast<ssize_t>(filled);
}

int Http2Session::sendData(nghttp2_frame* /*frame*/, const uint8_t* header, size_t size, nghttp2_data_source*) {
  output_.writeBytes({header, kFrameHeaderSize});
  output_.writerIndex(output_.writerIndex() + static_cast<int32_t>(size));
  return output_.readableBytes() < kEnoughOutput ? 0 : NGHTTP2_ERR_PAUSE;
}

// It grows in large steps, so that bulk data seldom moves, but a short output does not hold a large buffer.
ByteBuf& Http2Session::outputWithRoom(int64_t size) {
  if (output_.isValid() && output_.writableBytes() >= size) return output_;
  constexpr int64_t kLeast = 2048, kMostUsed = kEnoughOutput + kFrameHeaderSize + 16 * 1024;
  const int64_t needed = (output_.isValid() ? output_.readableBytes() : 0) + size;
  ByteBuf larger = alloc_->buffer(static_cast<int32_t>(std::max(needed, std::clamp(4 * needed, kLeast, kMostUsed))));
  if (output_.isValid()) larger.writeBytes(output_.readableSpan());
  return output_ = std::move(larger);
}

int Http2Session::onFrameSent(const nghttp2_frame* frame) {
  log("OUTBOUND", *frame);
  const int32_t id = frame->hd.stream_id;
  const uint8_t type = frame->hd.type;
  Stream* stream = find(id);
  if (type == NGHTTP2_HEADERS) --queuedHeaders_;

  if (type == NGHTTP2_RST_STREAM) {
    if (queuedOwnResets_ > 0) {
      --queuedOwnResets_;
      return 0;
    }
    try {
      guard_.onReset(now_);
    } catch (const Http2Exception& tooMany) {
      fail(tooMany);  // Not by failing the callback, which would lose this frame's bytes and end the sending.
    }
  } else if (type == NGHTTP2_GOAWAY && frame->goaway.error_code != NGHTTP2_NO_ERROR) {
    if (queuedOwnGoAways_ > 0) {
      --queuedOwnGoAways_;
    } else if (!std::exchange(failed_, true)) {
      // nghttp2 tells of most faults only by sending this.
      const std::string_view why(reinterpret_cast<const char*>(frame->goaway.opaque_data),
                                 frame->goaway.opaque_data_len);
      events_.emplace_back(
          Http2Exception(static_cast<Http2Error>(frame->goaway.error_code),
                         fmt::format("{}: {}", nghttp2_http2_strerror(frame->goaway.error_code), why)));
    }
  } else if (stream == nullptr) {
    // After a 431, the rest of the request is not wanted.
    if (type == NGHTTP2_HEADERS && options_.isServer && nghttp2_session_get_stream_remote_close(session_, id) == 0) {
      reset(id, Http2Error::kNoError);
    }
  } else if (type == NGHTTP2_HEADERS || (type == NGHTTP2_DATA && stream->dataDone)) {
    if (type == NGHTTP2_HEADERS) finishFirstWrite(*stream);
    if ((frame->hd.flags & NGHTTP2_FLAG_END_STREAM) != 0) stream->endLocal();
    stream->begun = true;
    stream->submitted = false;
    submitNext(*stream);
    if (stream->resetAtEnd && stream->state() == Stream::State::kHalfClosedLocal)
      resetOwn(*stream, Http2Error::kNoError);
  }
  return 0;
}

int Http2Session::onFrameNotSent(const nghttp2_frame* frame, int error) {
  if (frame->hd.type != NGHTTP2_HEADERS) return 0;
  --queuedHeaders_;
  Stream* stream = find(frame->hd.stream_id);
  if (stream == nullptr) return 0;
  const Http2Error code =
      error == NGHTTP2_ERR_START_STREAM_NOT_ALLOWED ? Http2Error::kRefusedStream : Http2Error::kInternalError;
  events_.emplace_back(
      Http2FrameStreamException(*stream, code, fmt::format("cannot write HEADERS: {}", nghttp2_strerror(error))));
  stream->begun ? resetOwn(*stream, code) : closeStream(*stream);
  return 0;
}

void Http2Session::fillOutput() {
  while (!output_.isValid() || output_.readableBytes() < kEnoughOutput) {
    const uint8_t* data = nullptr;
    const ssize_t size = nghttp2_session_mem_send(session_, &data);
    if (size == 0) return;
    if (size < 0 && thrown_) std::exchange(thrown_, {}).rethrow();
    if (size < 0) throw Http2Exception(Http2Error::kInternalError, nghttp2_strerror(static_cast<int>(size)));
    outputWithRoom(size).writeBytes(std::as_bytes(std::span(data, size)));
  }
}

std::optional<Http2Session::Output> Http2Session::takeOutput(ByteBufAllocator& alloc) {
  alloc_ = &alloc;
  try {
    if (!unusable_) fillOutput();
  } catch (...) {
    // A frame may be missing, and the peer's header table with it, so nothing more can be sent, not even a GOAWAY.
    unusable_ = true;
    output_ = {};
    if (!failed_) events_.emplace_back(Throwable::current());
    abandon();
  }
  ByteBuf bytes = std::move(output_);
  if (!bytes.isValid() && sent_.empty()) return std::nullopt;
  return Output{bytes.isValid() ? std::move(bytes) : Unpooled::emptyBuffer(), std::exchange(sent_, {})};
}

}  // namespace netty::internal
