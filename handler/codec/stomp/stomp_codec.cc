// STOMP on the wire, in both directions.
#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/escaping.h"
#include "netty_cpp/handler/codec/stomp/stomp_subframe_decoder.h"
#include "netty_cpp/handler/codec/stomp/stomp_subframe_encoder.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {
namespace {

constexpr size_t kNone = std::string_view::npos;
// The characters that have an escape and, in the same order, what follows the backslash for each.
constexpr std::string_view kEscaped = "\\:\n\r";
constexpr std::string_view kEscapes = "\\cnr";

// The two frames that agree on a version have to be readable in STOMP 1.0, which has no escapes.
bool hasEscapes(StompCommand command) {
  return command != StompCommand::kConnect && command != StompCommand::kConnected;
}

std::string unescape(std::string_view text) {
  std::string plain;
  for (size_t slash = 0; (slash = text.find('\\')) != kNone; text.remove_prefix(slash + 2)) {
    const size_t which = slash + 1 < text.size() ? kEscapes.find(text[slash + 1]) : kNone;
    if (which == kNone)
      throw IllegalArgumentException("a backslash in a header is not followed by one of \\, c, n and r");
    plain.append(text.substr(0, slash)).push_back(kEscaped[which]);
  }
  return plain.append(text);
}

void writeEscaped(ByteBuf& out, std::string_view text) {
  for (size_t at = 0; (at = text.find_first_of(kEscaped)) != kNone; text.remove_prefix(at + 1)) {
    out.writeBytes(text.substr(0, at)).writeByte('\\').writeByte(kEscapes[kEscaped.find(text[at])]);
  }
  out.writeBytes(text);
}

// Writes the command and the headers, but not the empty line after them.
void writeHead(ByteBuf& out, const StompHeadersSubframe& head) {
  if (head.decoderResult().isFailure() || head.command() == StompCommand::kUnknown)
    throw EncoderException("a malformed STOMP frame cannot be sent on", head.decoderResult().cause());
  out.writeBytes(nameOf(head.command())).writeByte('\n');
  for (const auto& [name, value] : head.headers()) {
    if (name.empty() || name.find('\0') != kNone || value.find('\0') != kNone)
      throw EncoderException("a STOMP header has an empty name, or holds a NUL");
    if (hasEscapes(head.command())) {
      writeEscaped(out, name);
      writeEscaped(out.writeByte(':'), value);
    } else if (name.find_first_of(":\r\n") == kNone && value.find_first_of("\r\n") == kNone) {
      out.writeBytes(name).writeByte(':').writeBytes(value);
    } else {
      throw EncoderException(
          fmt::format("a {} cannot have a line break in a header, or a colon in a name", nameOf(head.command())));
    }
    out.writeByte('\n');
  }
}

// Makes sure that the peer takes the body to end where it does.
void writeLengthIfNeeded(ByteBuf& out, const StompHeaders& headers, std::string_view body) {
  if (!headers.contains(StompHeaders::kContentLength)) {
    if (body.find('\0') != kNone) out.writeBytes(fmt::format("{}:{}\n", StompHeaders::kContentLength, body.size()));
  } else if (headers.getLong(StompHeaders::kContentLength) != std::ssize(body)) {
    throw EncoderException(fmt::format("the content-length of a STOMP frame of {} bytes is wrong", body.size()));
  }
}

}  // namespace

void StompSubframeEncoder::encode(ChannelHandlerContext& ctx, StompSubframe& msg, MessageList& out) {
  if (auto* frame = msg.as<StompFrame>()) {
    const std::string_view body = frame->content().readableView();
    ByteBuf bytes = ctx.alloc().buffer(
        static_cast<int32_t>(std::min<int64_t>(headersSubFrameSize(*frame) + std::ssize(body), INT32_MAX)));
    writeHead(bytes, *frame);
    writeLengthIfNeeded(bytes, frame->headers(), body);
    bytes.writeByte('\n').writeBytes(body).writeByte(0);
    out.add(convertFullFrame(*frame, std::move(bytes)));
  } else if (auto* head = msg.as<StompHeadersSubframe>()) {
    ByteBuf bytes = ctx.alloc().buffer(headersSubFrameSize(*head));
    writeHead(bytes, *head);
    bytes.writeByte('\n');
    out.add(convertHeadersSubFrame(*head, std::move(bytes)));
  } else if (auto* last = msg.as<LastStompContentSubframe>()) {
    ByteBuf bytes = ctx.alloc().buffer(last->content().readableBytes() + 1);
    bytes.writeBytes(last->content().readableSpan()).writeByte(0);
    out.add(convertContentSubFrame(*last, std::move(bytes)));
  } else {
    auto& piece = msg.cast<StompContentSubframe>();
    out.add(convertContentSubFrame(piece, piece.content().slice()));
  }
}

int32_t StompSubframeEncoder::headersSubFrameSize(const StompHeadersSubframe& subframe) {
  size_t size = 48;  // For the command, a content-length and the frame's end.
  for (const auto& [name, value] : subframe.headers()) size += name.size() + value.size() + 2;
  return static_cast<int32_t>(std::min<size_t>(size, INT32_MAX));
}

StompSubframeDecoder::StompSubframeDecoder(int32_t maxLineLength, int32_t maxChunkSize, bool validateHeaders,
                                           int32_t maxNumHeaders)
    : maxLineLength_(internal::checkAtLeast(1, maxLineLength, "maxLineLength")),
      maxChunkSize_(internal::checkAtLeast(1, maxChunkSize, "maxChunkSize")),
      maxNumHeaders_(internal::checkAtLeast(1, maxNumHeaders, "maxNumHeaders")),
      validateHeaders_(validateHeaders) {
  const int64_t longestWait = int64_t{std::max(maxLineLength, maxChunkSize)} + 2;
  setMaxBufferedBytes(static_cast<int32_t>(std::clamp<int64_t>(longestWait, kDefaultMaxBufferedBytes, INT32_MAX)));
}

void StompSubframeDecoder::decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) {
  try {
    switch (state_) {
      case State::kCommand:
        return readCommand(in);
      case State::kHeaders:
        return readHeader(in, out);
      case State::kCountedBody:
        return readCountedBody(in, out);
      case State::kBodyUntilNul:
        return readBodyUntilNul(in, out);
      case State::kFailed:
        break;
    }
  } catch (...) {
    if (state_ == State::kCommand) head_ = make<DefaultStompHeadersSubframe>(StompCommand::kUnknown);
    Ref<StompSubframe> failed = std::exchange(head_, nullptr);
    if (!failed) failed = LastStompContentSubframe::emptyLastContent();
    failed->setDecoderResult(DecoderResult::failure(Throwable::current()));
    state_ = State::kFailed;
    out.add(std::move(failed));
  }
  in.skipBytes(in.readableBytes());
}

// Consumes a line, and gives its text as a view of `in`. It gives nothing until the whole line has arrived.
std::optional<std::string_view> StompSubframeDecoder::readLine(ByteBuf& in) {
  std::string_view line = in.readableView().substr(0, size_t{3} + maxLineLength_);
  const size_t end = line.find('\n', searched_);
  line = line.substr(0, end);
  searched_ = end == kNone ? static_cast<int32_t>(line.size()) : 0;
  line.remove_suffix(line.ends_with('\r'));
  // As in Netty, the colon after a header's name is not counted.
  if (std::ssize(line) > maxLineLength_ && std::ssize(line) - (line.find(':') != kNone) > maxLineLength_)
    throw TooLongFrameException(fmt::format("a STOMP line is over the limit of {} bytes", maxLineLength_));
  if (end == kNone) return std::nullopt;
  in.skipBytes(static_cast<int32_t>(end + 1));
  return line;
}

void StompSubframeDecoder::readCommand(ByteBuf& in) {
  const std::string_view input = in.readableView();
  if (const size_t heartBeats = std::min(input.find_first_not_of("\r\n"), input.size()); heartBeats > 0)
    return void(in.skipBytes(static_cast<int32_t>(heartBeats)));
  const std::optional<std::string_view> line = readLine(in);
  if (!line) return;
  const StompCommand command = stompCommandOf(*line);
  if (command == StompCommand::kUnknown) {
    throw DecoderException(fmt::format("'{}' is not a STOMP command; those are in capitals",
                                       absl::CHexEscape(std::string(line->substr(0, 32)))));
  }
  head_ = make<DefaultStompHeadersSubframe>(command);
  headerLines_ = 0;
  state_ = State::kHeaders;
}

void StompSubframeDecoder::readHeader(ByteBuf& in, MessageList& out) {
  const std::optional<std::string_view> line = readLine(in);
  if (!line) return;
  if (!line->empty()) return addHeader(*line);
  const bool isCounted = head_->headers().contains(StompHeaders::kContentLength);
  bodyBytesLeft_ = head_->headers().getLong(StompHeaders::kContentLength, -1);
  if (isCounted && bodyBytesLeft_ < 0) throw DecoderException("a content-length must be digits, without spaces");
  state_ = isCounted ? State::kCountedBody : State::kBodyUntilNul;
  out.add(std::exchange(head_, nullptr));
}

void StompSubframeDecoder::addHeader(std::string_view line) {
  if (headerLines_++ == maxNumHeaders_)
    throw TooLongFrameException(fmt::format("a STOMP frame is over the limit of {} headers", maxNumHeaders_));
  if (line.find('\0') != kNone) throw DecoderException("a STOMP frame ends before the empty line after its headers");
  const size_t colon = line.find(':');
  if (colon == kNone || colon == 0) {
    if (validateHeaders_) throw IllegalArgumentException("a STOMP header has no name or no colon");
    return;
  }
  const std::string_view name = line.substr(0, colon), value = line.substr(colon + 1);
  if (!hasEscapes(head_->command())) return void(head_->headers().add(name, value));
  if (validateHeaders_ && value.find(':') != kNone)
    throw IllegalArgumentException("the value of a STOMP header has a colon that is not escaped");
  head_->headers().add(unescape(name), unescape(value));
}

void StompSubframeDecoder::readCountedBody(ByteBuf& in, MessageList& out) {
  if (bodyBytesLeft_ <= maxChunkSize_) {
    if (in.readableBytes() > bodyBytesLeft_) endFrame(in, static_cast<int32_t>(bodyBytesLeft_), out);
  } else if (in.readableBytes() >= maxChunkSize_) {
    bodyBytesLeft_ -= maxChunkSize_;
    out.add(make<DefaultStompContentSubframe>(in.readSlice(maxChunkSize_)));
  }
}

void StompSubframeDecoder::readBodyUntilNul(ByteBuf& in, MessageList& out) {
  const size_t end = in.readableView().substr(0, size_t{1} + maxChunkSize_).find('\0');
  if (end != kNone) return endFrame(in, static_cast<int32_t>(end), out);
  out.add(make<DefaultStompContentSubframe>(in.readSlice(std::min(in.readableBytes(), maxChunkSize_))));
}

void StompSubframeDecoder::endFrame(ByteBuf& in, int32_t lastBytes, MessageList& out) {
  ByteBuf last = in.readSlice(lastBytes);
  if (in.readByte() != 0) throw IllegalStateException("a STOMP frame does not end where its content-length says");
  state_ = State::kCommand;
  out.add(make<DefaultLastStompContentSubframe>(std::move(last)));
}

}  // namespace netty
