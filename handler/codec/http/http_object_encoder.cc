#include "netty_cpp/handler/codec/http/http_object_encoder.h"

#include <charconv>

#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/http_header_values.h"
#include "netty_cpp/handler/codec/http/internal/http_syntax.h"
#include "netty_cpp/handler/codec/http/internal/http_wire_text.h"
#include "netty_cpp/transport/bootstrap/graceful_close.h"
#include "netty_cpp/transport/unix/default_file_region.h"

namespace netty {

using namespace internal::http;

namespace {

// Copying this much costs less than a second write and its promise do.
constexpr int32_t kMaxCopiedContent = 1024;
// A chunk's size and line endings, and the chunk that ends the body.
constexpr size_t kChunkOverhead = 32;

size_t copiedSize(const ByteBuf& bytes) { return bytes.isReadable(kMaxCopiedContent + 1) ? 0 : bytes.readableBytes(); }

// Handlers write one to learn when their earlier writes have been sent, so it passes in any state.
bool isEmptyBuffer(const Message& msg) { return msg.is<ByteBuf>() && !msg.as<ByteBuf>()->isReadable(); }

[[noreturn]] void refuseMessage(const char* why) { throw EncoderException(why); }

[[gnu::noinline]] void checkTrailerNames(const HttpHeaders& trailers) {
  for (const std::string_view name :
       {HttpHeaderNames::kContentLength, HttpHeaderNames::kTransferEncoding, HttpHeaderNames::kTrailer}) {
    if (trailers.contains(name)) throw EncoderException(std::string(name) + " cannot be a trailer");
  }
}

// Everything that could throw half-way through a message is tried here first.
inline size_t checkedCopiedSize(const HttpContent& content, const LastHttpContent* last) {
  if (last != nullptr && !last->trailingHeaders().isEmpty()) checkTrailerNames(last->trailingHeaders());
  return copiedSize(content.content());
}

}  // namespace

// Gathers text and small content into as few buffers as it can.
class HttpObjectEncoder::Output {
 public:
  Output(ChannelHandlerContext& ctx, MessageList& out, size_t expected, ByteBuf begun = {})
      : alloc_(ctx.alloc()),
        out_(out),
        expected_(static_cast<int32_t>(expected + kChunkOverhead)),
        buffer_(std::move(begun)) {}

  void copy(std::string_view text) { buffer().writeBytes(text); }
  void openChunk(int64_t size) {
    char line[kChunkOverhead];
    copy({line, put(std::to_chars(line, line + 16, size, 16).ptr, kCrlf)});
  }
  void pass(Message part) {
    if (buffer_.isValid()) out_.add(std::move(buffer_));
    out_.add(std::move(part));
    expected_ = kChunkOverhead;
  }
  // A write that has no bytes still completes in its turn.
  void finish() {
    if (buffer_.isValid()) out_.add(std::move(buffer_));
    if (out_.isEmpty()) out_.add(Unpooled::emptyBuffer());
  }

 private:
  ByteBuf& buffer() {
    if (!buffer_.isValid()) buffer_ = alloc_.buffer(expected_);
    return buffer_;
  }

  ByteBufAllocator& alloc_;
  MessageList& out_;
  int32_t expected_;
  ByteBuf buffer_;
};

bool HttpObjectEncoder::acceptOutboundMessage(const Message& msg) {
  return msg.is<HttpObject>() || msg.is<ByteBuf>() || msg.is<FileRegion>();
}

void HttpObjectEncoder::write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) {
  const auto* full = msg.as<FullHttpMessage>();
  const HttpMessage* head = full != nullptr ? full : msg.as<HttpMessage>();
  if (state_ == State::kClosing && !isEmptyBuffer(msg)) {
    refuseMessage("the connection is closing, after a body of the wrong length");
  }
  const bool isAccepted = acceptOutboundMessage(msg);
  if (!isAccepted) meter_ = {};  // An earlier handler will turn the message into bytes, which cannot be counted here.
  if (!isAccepted || head == nullptr) {
    MessageToMessageEncoder::write(ctx, std::move(msg), promise);
  } else if (full != nullptr) {
    writeWithHead(ctx, msg, {*full, full, full, promise});
  } else {
    writeWithHead(ctx, msg, {*head, msg.as<HttpContent>(), msg.as<LastHttpContent>(), promise});
  }
}

void HttpObjectEncoder::writeWithHead(ChannelHandlerContext& ctx, Message& msg, const Parts& parts) {
  if (state_ != State::kBetweenMessages) {
    refuseMessage("a new HTTP message was written before the LastHttpContent of the previous one");
  }
  MessageList out;
  try {
    if (parts.content != nullptr) checkedCopiedSize(*parts.content, parts.last);
    encodeMessage(ctx, parts, out);
  } catch (...) {
    internal::currentAs<EncoderException>().rethrow();
  }
  if (out.isEmpty()) return;
  msg.reset();
  internal::writeParts(*this, ctx, out, parts.promise);
}

void HttpObjectEncoder::beginMetering(ChannelHandlerContext& ctx, const Parts& parts, const HttpHeaders& headers,
                                      internal::HttpBodyRule rule) {
  const bool chunked = headers.containsValue(HttpHeaderNames::kTransferEncoding, HttpHeaderValues::kChunked, true);
  meter_ = chunked ? internal::HttpBodyMeter() : internal::HttpBodyMeter(headers, rule);
  meter(ctx, parts.content != nullptr ? parts.content->content().readableBytes() : 0, parts.last != nullptr);
}

void HttpObjectEncoder::meter(ChannelHandlerContext& ctx, int64_t bytes, bool isLast) {
  if (meter_.admits(bytes, isLast)) return;
  state_ = State::kClosing;
  // This write may have come in the middle of an earlier message, whose other parts must go before the close.
  const ChannelPromise sent = ctx.newPromise();
  MessageList end;
  end.add(Unpooled::emptyBuffer());
  internal::writeParts(*this, ctx, end, sent);
  ctx.flush();
  sent.addListener(kCloseGracefully);
  meter_.refuse();
}

void HttpObjectEncoder::encode(ChannelHandlerContext& ctx, Message& msg, MessageList& out) {
  if (isEmptyBuffer(msg)) return out.add(std::move(msg));
  if (state_ == State::kBetweenMessages) {
    if (hasSwitchedProtocol() && !msg.is<HttpObject>()) return out.add(std::move(msg));
    throw EncoderException(internal::simpleTypeName(msg.type()) + " was written before the head of its HTTP message");
  }

  const auto* bytes = msg.as<ByteBuf>();
  const auto* content = msg.as<HttpContent>();
  const auto* last = msg.as<LastHttpContent>();
  Output output(ctx, out,
                content != nullptr ? checkedCopiedSize(*content, last)
                : bytes != nullptr ? copiedSize(*bytes)
                                   : 0);
  if (hasSwitchedProtocol()) meter_ = {};  // What follows the head of a CONNECT or an upgrade is no body.
  if (content != nullptr) {
    meter(ctx, content->content().readableBytes(), last != nullptr);
    encodeContent(output, *content, last);
  } else if (bytes != nullptr) {
    meter(ctx, bytes->readableBytes(), false);
    encodeBytes(output, *bytes);
  } else if (const auto* file = msg.as<FileRegion>(); file == nullptr) {
    throw EncoderException(internal::simpleTypeName(msg.type()) + " is neither an HttpMessage nor an HttpContent");
  } else if (file->remaining() > 0 && state_ != State::kDroppedBody) {
    meter(ctx, file->remaining(), false);
    if (state_ == State::kChunkedBody) output.openChunk(file->remaining());
    output.pass(std::move(msg));
    if (state_ == State::kChunkedBody) output.copy(kCrlf);
  }
  output.finish();
}

bool HttpObjectEncoder::isWholeAndShort(const Parts& parts, const HttpHeaders& headers) {
  return parts.last != nullptr && !parts.last->content().isReadable(kMaxCopiedContent + 1) &&
         !headers.contains(HttpHeaderNames::kTransferEncoding);
}

int32_t HttpObjectEncoder::sizeOfHead(size_t lineAndFields, size_t extra) {
  const size_t size = lineAndFields + 2 * kCrlf.size() + extra;
  if (size > INT32_MAX) refuseMessage("the head of an HTTP message does not fit in a buffer");
  return static_cast<int32_t>(size);
}

int32_t HttpObjectEncoder::capacityFor(size_t lineAndFields, const Parts& parts) {
  return sizeOfHead(lineAndFields,
                    (parts.content != nullptr ? copiedSize(parts.content->content()) : 0) + kChunkOverhead);
}

void HttpObjectEncoder::putAfterLine(char* next, std::string_view fields, std::string_view body) {
  putAfterFirstLine(next, fields, body);
}

void HttpObjectEncoder::finishHead(ChannelHandlerContext& ctx, const Parts& parts, ByteBuf& buffer,
                                   const HttpHeaders& headers, bool dropBody, MessageList& out) {
  const bool chunked = headers.containsValue(HttpHeaderNames::kTransferEncoding, HttpHeaderValues::kChunked, true);
  if (chunked && headers.contains(HttpHeaderNames::kContentLength)) {
    return finishHead(ctx, parts, buffer, headers.copy().remove(HttpHeaderNames::kContentLength), dropBody, out);
  }
  Output output(ctx, out, 0, std::move(buffer.writeBytes(kCrlf).writeBytes(headers.wireText()).writeBytes(kCrlf)));
  state_ = dropBody ? State::kDroppedBody : chunked ? State::kChunkedBody : State::kPlainBody;
  if (parts.content != nullptr) encodeContent(output, *parts.content, parts.last);
  output.finish();
}

void HttpObjectEncoder::encodeContent(Output& output, const HttpContent& content, const LastHttpContent* last) {
  encodeBytes(output, content.content());
  if (last == nullptr) return;
  if (state_ == State::kChunkedBody) {
    output.openChunk(0);
    output.copy(last->trailingHeaders().wireText());
    output.copy(kCrlf);
  }
  state_ = State::kBetweenMessages;
}

void HttpObjectEncoder::encodeBytes(Output& output, const ByteBuf& bytes) const {
  if (!bytes.isReadable() || state_ == State::kDroppedBody) return;
  if (state_ == State::kChunkedBody) output.openChunk(bytes.readableBytes());
  copiedSize(bytes) > 0 ? output.copy(bytes.readableView()) : output.pass(bytes.slice());
  if (state_ == State::kChunkedBody) output.copy(kCrlf);
}

}  // namespace netty
