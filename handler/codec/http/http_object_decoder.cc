#include "netty_cpp/handler/codec/http/http_object_decoder.h"

#include <algorithm>
#include <utility>

#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/http_request.h"
#include "netty_cpp/handler/codec/http/http_util.h"
#include "netty_cpp/handler/codec/http/internal/http_response_repair.h"
#include "netty_cpp/handler/codec/http/internal/http_syntax.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {

using namespace internal::http;

namespace {

// Out of line, so that the strings of errors do not weigh on the code that every message runs.
[[gnu::cold, gnu::noinline]] void setCorrupted(Throwable& error, const char* why) {
  error = CorruptedFrameException(why);
}

[[gnu::cold, gnu::noinline]] void setBadStart(Throwable& error, char first) {
  error = CorruptedFrameException("an HTTP message cannot start with " + excerpt({&first, 1}));
}

[[gnu::cold, gnu::noinline]] void setBadLine(Throwable& error, internal::HttpScan scan, int32_t maxLength) {
  error = scan == internal::HttpScan::kBareLf
              ? internal::bareLineFeedError()
              : Throwable(TooLongHttpLineException("a line is longer than " + std::to_string(maxLength) + " bytes"));
}

// Moves decoded fields into headers that the factory makes. False if its rules refuse one.
[[gnu::cold, gnu::noinline]] bool remake(HttpHeaders& fields, const HttpHeadersFactory& factory, Throwable& error) {
  try {
    fields = std::move(factory.newHeaders().add(fields));
  } catch (...) {
    error = Throwable::current();
  }
  return !error;
}

}  // namespace

HttpObjectDecoder::HttpObjectDecoder(const HttpDecoderConfig& config, internal::HttpTolerance tolerance)
    : config_(config), tolerance_(tolerance) {
  internal::checkAtLeast(1, config.maxInitialLineLength, "maxInitialLineLength");
  internal::checkAtLeast(1, config.maxHeaderSize, "maxHeaderSize");
  internal::checkAtLeast(1, config.maxChunkSize, "maxChunkSize");
  if (config.requestHeadTimeout < Duration()) throw IllegalArgumentException("requestHeadTimeout must not be negative");
}

void HttpObjectDecoder::decodeLast(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) {
  if (state_ == State::kBodyUntilClose) {
    if (Throwable cause = causeOfCut(ctx)) {
      return fail(in, out,
                  PrematureChannelClosureException("the connection broke in the middle of a body that has no length",
                                                   std::move(cause)));
    }
    out.add(LastHttpContent::emptyLastContent());
  } else if (isInHead()) {
    fail(in, out, PrematureChannelClosureException("the connection ended in the middle of a message's head"));
  }
  if (state_ != State::kOtherProtocol) state_ = State::kFailed;
}

std::optional<HttpVersion> HttpObjectDecoder::parseVersion(std::string_view text, Throwable& error) {
  const std::optional<HttpVersion> version = HttpVersion::tryParse(text);
  if (version && version->majorVersion() == 1) return version;
  error = CorruptedFrameException(excerpt(text) + " is not a version of HTTP/1");
  return std::nullopt;
}

[[gnu::always_inline]] inline bool HttpObjectDecoder::readLine(const ByteBuf& in, std::string_view& line,
                                                               Throwable& error) {
  const internal::HttpScan scan = scanner_.next(in.readableView(), config_.maxInitialLineLength, line);
  if (scan > internal::HttpScan::kIncomplete) setBadLine(error, scan, config_.maxInitialLineLength);
  return scan == internal::HttpScan::kDone;
}

[[gnu::always_inline]] inline void HttpObjectDecoder::consumeLines(ByteBuf& in) {
  in.skipBytes(scanner_.position());
  scanner_ = {};
  fields_ = {};
}

[[gnu::always_inline]] inline void HttpObjectDecoder::readFirstLine(ByteBuf& in, Throwable& error) {
  // Another protocol, such as TLS, may wait for an answer without ever sending a line feed.
  if (const char first = in.readableView().front(); !isTokenChar(first) && first != '\r' && first != '\n') {
    return setBadStart(error, first);
  }
  std::string_view line;
  if (!readLine(in, line, error)) return;
  if (line.empty()) return consumeLines(in);
  message_ = createMessage(line, error);
  if (message_) state_ = State::kHeaders;
}

[[gnu::always_inline]] inline const char* HttpObjectDecoder::framingFault() const {
  if (fields_.hasSeveralHosts() && message_.is<HttpRequest>()) return "there is more than one Host";
  if (!fields_.hasTransferEncoding()) return nullptr;
  if (fields_.contentLength()) return "there is both Transfer-Encoding and Content-Length";
  if (message_->protocolVersion() == HttpVersion::kHttp10) return "HTTP/1.0 has no Transfer-Encoding";
  return fields_.isChunked() ? nullptr : "Transfer-Encoding does not end with chunked";
}

[[gnu::always_inline]] inline void HttpObjectDecoder::beginBody(ByteBuf& in, MessageList& out, Body body,
                                                                std::optional<int64_t> length, bool chunked) {
  if (body == Body::kOtherProtocol) {
    state_ = State::kOtherProtocol;
  } else if (body == Body::kNone) {
    state_ = State::kFirstLine;
  } else if (chunked) {
    state_ = State::kChunkLine;
  } else if (!length && body == Body::kDeclaredOrUntilClose) {
    state_ = State::kBodyUntilClose;
    remaining_ = INT64_MAX;
  } else {
    remaining_ = length.value_or(0);
    state_ = remaining_ > 0 ? State::kFixedBody : State::kFirstLine;
  }
  consumeLines(in);
  out.add(std::move(message_));
  if (!isInBody()) out.add(LastHttpContent::emptyLastContent());
}

[[gnu::always_inline]] inline void HttpObjectDecoder::readHeaders(ByteBuf& in, MessageList& out, Throwable& error) {
  if (!fields_.parse(scanner_, in.readableView(), config_.maxHeaderSize, tolerance_, error)) return;
  if (framingFault() != nullptr || fields_.needsRepair()) return readIrregularHeaders(in, out, error);
  fields_.copyTo(message_->headers(), in, scanner_);
  if (config_.headersFactory && !remake(message_->headers(), *config_.headersFactory, error)) return;
  const Body body = bodyOf(*message_);
  if (body >= Body::kNone) HttpUtil::setTransferEncodingChunked(*message_, false);
  beginBody(in, out, body, fields_.contentLength(), fields_.isChunked());
}

[[gnu::noinline]] void HttpObjectDecoder::readIrregularHeaders(ByteBuf& in, MessageList& out, Throwable& error) {
  if (tolerance_ == internal::HttpTolerance::kStrict) return setCorrupted(error, framingFault());
  internal::HttpResponseRepair repair;
  message_->headers() = repair.unfold(fields_.linesIn(in, scanner_));
  error = repair.readFraming(message_->headers());
  if (error || (config_.headersFactory && !remake(message_->headers(), *config_.headersFactory, error))) return;
  const Body body = bodyOf(*message_);
  const internal::HttpFraming framing = repair.settle(*message_, body < Body::kNone);
  isLastMessage_ = framing.inDoubt;
  beginBody(in, out, body, framing.length, framing.chunked);
}

void HttpObjectDecoder::decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) {
  Throwable error;
  if (state_ > State::kHeaders) {
    readAfterHead(in, out, error);
  } else {
    if (state_ == State::kFirstLine) readFirstLine(in, error);
    if (state_ == State::kHeaders) readHeaders(in, out, error);
  }
  if (error) fail(in, out, std::move(error));
  if (isLastMessage_ && !isInBody()) [[unlikely]] {
    // The close comes before the end of the message is passed on, so that its reader cannot use the connection again.
    giveUp(ctx);
  }
}

void HttpObjectDecoder::giveUp(ChannelHandlerContext& ctx) {
  isLastMessage_ = false;
  message_.reset();
  state_ = State::kFailed;
  ctx.close();
}

void HttpObjectDecoder::readAfterHead(ByteBuf& in, MessageList& out, Throwable& error) {
  switch (state_) {
    case State::kFirstLine:
    case State::kHeaders:
      break;
    case State::kFixedBody:
    case State::kBodyUntilClose:
    case State::kChunkData:
      readContent(in, out);
      break;
    case State::kChunkLine:
      readChunkLine(in, error);
      break;
    case State::kChunkEnd:
      readChunkEnd(in, error);
      break;
    case State::kTrailers:
      readTrailers(in, out, error);
      break;
    case State::kOtherProtocol:
      out.add(in.readSlice(in.readableBytes()));
      break;
    case State::kFailed:
      in.skipBytes(in.readableBytes());
      break;
  }
}

void HttpObjectDecoder::readContent(ByteBuf& in, MessageList& out) {
  const auto size = static_cast<int32_t>(std::min<int64_t>({remaining_, in.readableBytes(), config_.maxChunkSize}));
  remaining_ -= size;
  if (remaining_ == 0 && state_ == State::kFixedBody) {
    out.add(make<DefaultLastHttpContent>(in.readSlice(size)));
    state_ = State::kFirstLine;
  } else {
    out.add(make<DefaultHttpContent>(in.readSlice(size)));
    if (remaining_ == 0) state_ = State::kChunkEnd;
  }
}

void HttpObjectDecoder::readChunkLine(ByteBuf& in, Throwable& error) {
  std::string_view line;
  if (!readLine(in, line, error)) return;
  const std::optional<int64_t> size = internal::parseChunkLine(line, tolerance_);
  if (!size) {
    error = CorruptedFrameException(excerpt(line) + " is not a chunk's size and extensions");
    return;
  }
  consumeLines(in);
  remaining_ = *size;
  state_ = remaining_ > 0 ? State::kChunkData : State::kTrailers;
}

void HttpObjectDecoder::readChunkEnd(ByteBuf& in, Throwable& error) {
  const std::string_view end = in.readableView().substr(0, kCrlf.size());
  if (end == kCrlf) {
    in.skipBytes(kCrlf.size());
    state_ = State::kChunkLine;
  } else if (!kCrlf.starts_with(end)) {
    setCorrupted(error, "a chunk's data is not followed by CRLF");
  }
}

void HttpObjectDecoder::readTrailers(ByteBuf& in, MessageList& out, Throwable& error) {
  if (!fields_.parse(scanner_, in.readableView(), config_.maxHeaderSize, tolerance_, error)) return;
  Ref<LastHttpContent> last = LastHttpContent::emptyLastContent();
  if (fields_.needsRepair()) {
    last->trailingHeaders() = internal::HttpResponseRepair().unfold(fields_.linesIn(in, scanner_));
  } else {
    fields_.copyTo(last->trailingHeaders(), in, scanner_);
  }
  // Whoever merges trailers into the headers must not find the framing changed.
  last->trailingHeaders()
      .remove(HttpHeaderNames::kContentLength)
      .remove(HttpHeaderNames::kTransferEncoding)
      .remove(HttpHeaderNames::kTrailer);
  if (config_.trailersFactory && !remake(last->trailingHeaders(), *config_.trailersFactory, error)) return;
  consumeLines(in);
  out.add(std::move(last));
  state_ = State::kFirstLine;
}

void HttpObjectDecoder::fail(ByteBuf& in, MessageList& out, Throwable cause) {
  Ref<LastHttpContent> last =
      isInBody() ? LastHttpContent::emptyLastContent() : Ref<LastHttpContent>(createInvalidMessage(message_.get()));
  last->setDecoderResult(DecoderResult::failure(std::move(cause)));
  out.add(std::move(last));
  message_.reset();
  in.skipBytes(in.readableBytes());
  state_ = State::kFailed;
}

}  // namespace netty
