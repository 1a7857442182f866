#include "netty_cpp/handler/codec/http/http_object_encoder.h"

#include <charconv>

#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/http_header_values.h"
#include "netty_cpp/handler/codec/http/http_syntax.h"
#include "netty_cpp/transport/unix/default_file_region.h"

namespace netty {

using namespace internal::http;

namespace {

// Copying this much costs less than a second write and its promise do.
constexpr int32_t kMaxCopiedContent = 1024;
// A chunk's size and line endings, and the chunk that ends the body.
constexpr size_t kChunkOverhead = 32;

size_t copiedSize(const ByteBuf& bytes) { return bytes.isReadable(kMaxCopiedContent + 1) ? 0 : bytes.readableBytes(); }

// Everything that could throw half-way through a message is tried here first.
size_t checkedCopiedSize(const HttpContent& content) {
  const auto* last = content.as<LastHttpContent>();
  if (last != nullptr && !last->trailingHeaders().isEmpty()) {
    for (const std::string_view name :
         {HttpHeaderNames::kContentLength, HttpHeaderNames::kTransferEncoding, HttpHeaderNames::kTrailer}) {
      if (last->trailingHeaders().contains(name)) throw EncoderException(std::string(name) + " cannot be a trailer");
    }
  }
  return copiedSize(content.content());
}

}  // namespace

// Gathers text and small content into as few buffers as it can.
class HttpObjectEncoder::Output {
 public:
  Output(ChannelHandlerContext& ctx, MessageList& out, size_t expected)
      : alloc_(ctx.alloc()), out_(out), expected_(static_cast<int32_t>(expected + kChunkOverhead)) {}

  void copy(std::string_view text) { buffer().writeBytes(text); }
  // Gives room for exactly `size` bytes, which the caller fills.
  char* extend(size_t size) {
    ByteBuf& bytes = buffer().ensureWritable(static_cast<int32_t>(size));
    char* room = reinterpret_cast<char*>(bytes.writableSpan().data());
    bytes.writerIndex(bytes.writerIndex() + static_cast<int32_t>(size));
    return room;
  }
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

void HttpObjectEncoder::encode(ChannelHandlerContext& ctx, Message& msg, MessageList& out) {
  if (const auto* message = msg.as<HttpMessage>()) {
    if (state_ != State::kBetweenMessages) {
      throw EncoderException("a new HTTP message was written before the LastHttpContent of the previous one");
    }
    if (const auto* content = msg.as<HttpContent>()) checkedCopiedSize(*content);
    return encodeMessage(ctx, *message, out);
  }
  const ByteBuf* bytes = msg.as<ByteBuf>();
  if (bytes != nullptr && !bytes->isReadable()) return out.add(std::move(msg));
  if (state_ == State::kBetweenMessages) {
    if (hasSwitchedProtocol() && !msg.is<HttpObject>()) return out.add(std::move(msg));
    throw EncoderException(internal::simpleTypeName(msg.type()) + " was written before the head of its HTTP message");
  }

  const auto* content = msg.as<HttpContent>();
  Output output(ctx, out, content != nullptr ? checkedCopiedSize(*content) : bytes != nullptr ? copiedSize(*bytes) : 0);
  if (content != nullptr) {
    encodeContent(output, *content);
  } else if (bytes != nullptr) {
    encodeBytes(output, *bytes);
  } else if (const auto* file = msg.as<FileRegion>(); file == nullptr) {
    throw EncoderException(internal::simpleTypeName(msg.type()) + " is neither an HttpMessage nor an HttpContent");
  } else if (file->remaining() > 0 && state_ != State::kDroppedBody) {
    if (state_ == State::kChunkedBody) output.openChunk(file->remaining());
    output.pass(std::move(msg));
    if (state_ == State::kChunkedBody) output.copy(kCrlf);
  }
  output.finish();
}

void HttpObjectEncoder::encodeHead(ChannelHandlerContext& ctx, const HttpMessage& message, FirstLine line,
                                   const HttpHeaders& headers, bool dropBody, MessageList& out) {
  const bool chunked = headers.containsValue(HttpHeaderNames::kTransferEncoding, HttpHeaderValues::kChunked, true);
  if (chunked && headers.contains(HttpHeaderNames::kContentLength)) {
    return encodeHead(ctx, message, line, headers.copy().remove(HttpHeaderNames::kContentLength), dropBody, out);
  }
  const auto* content = message.as<HttpContent>();
  size_t size = headers.wireText().size() + 2 * kCrlf.size();
  for (const std::string_view piece : line) size += piece.size();

  Output output(ctx, out, size + (content != nullptr ? copiedSize(content->content()) : 0));
  char* next = output.extend(size);
  for (const std::string_view piece : line) next = put(next, piece);
  put(put(put(next, kCrlf), headers.wireText()), kCrlf);
  state_ = dropBody ? State::kDroppedBody : chunked ? State::kChunkedBody : State::kPlainBody;
  if (content != nullptr) encodeContent(output, *content);
  output.finish();
}

void HttpObjectEncoder::encodeContent(Output& output, const HttpContent& content) {
  encodeBytes(output, content.content());
  const auto* last = content.as<LastHttpContent>();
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
