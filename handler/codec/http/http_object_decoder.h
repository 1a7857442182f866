// HttpObjectDecoder, the base of HttpRequestDecoder and HttpResponseDecoder. It turns bytes into a head, any number of
// HttpContent and a LastHttpContent, whose content and longer headers share the bytes that were read.
//
// Malformed input gives one object with a failed decoderResult(): a FullHttpMessage if the fault is in the head, and
// otherwise a LastHttpContent. All later input is dropped, so close the connection. If the input ends in the middle of
// a body, no LastHttpContent comes.
#pragma once

#include <cstdint>
#include <string_view>

#include "netty_cpp/handler/codec/byte_to_message_decoder.h"
#include "netty_cpp/handler/codec/http/full_http_message.h"
#include "netty_cpp/handler/codec/http/http_decoder_config.h"
#include "netty_cpp/handler/codec/http/internal/http_line_parser.h"

namespace netty {

class HttpObjectDecoder : public ByteToMessageDecoder {
 protected:
  // What follows a head.
  enum class Body : uint8_t {
    kDeclaredOrNone,
    kDeclaredOrUntilClose,
    kNone,           // Whatever its headers say.
    kOtherProtocol,  // From here on, bytes pass through as they are.
  };

  explicit HttpObjectDecoder(const HttpDecoderConfig& config,
                             internal::HttpTolerance tolerance = internal::HttpTolerance::kStrict);

  void decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) override;
  void decodeLast(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) override;

  // The message that a first line opens. If it is malformed, gives null and sets `error`.
  virtual Ref<HttpMessage> createMessage(std::string_view line, Throwable& error) = 0;
  // What stands for a malformed head. `partial` is null unless its first line was good.
  virtual Ref<FullHttpMessage> createInvalidMessage(const HttpMessage* partial) = 0;
  // Called once for each well-formed head, before it is passed on.
  virtual Body bodyOf(const HttpMessage& message) = 0;

  // Asked at the end of the input: what broke the connection, or null if the peer ended it in order.
  virtual Throwable causeOfCut(ChannelHandlerContext& ctx) const { return {}; }

  // Nothing of the next message has been looked at.
  bool isBetweenMessages() const { return state_ == State::kFirstLine && !scanner_.hasBegun(); }
  // A head has begun, and is not complete.
  bool isInHead() const { return state_ <= State::kHeaders && !isBetweenMessages(); }
  // A head has been passed on, and its body has not ended.
  bool isInBody() const { return state_ > State::kHeaders && state_ < State::kOtherProtocol; }
  bool hasSwitchedProtocol() const { return state_ == State::kOtherProtocol; }
  const HttpDecoderConfig& config() const { return config_; }

  // Reports the present message as malformed, and drops all further input.
  void fail(ByteBuf& in, MessageList& out, Throwable cause);
  // Closes the channel, and drops all further input without a report.
  void giveUp(ChannelHandlerContext& ctx);

  // Gives nothing and sets `error` unless `text` is a version of HTTP/1.
  static std::optional<HttpVersion> parseVersion(std::string_view text, Throwable& error);

 private:
  enum class State : uint8_t {
    kFirstLine,
    kHeaders,
    kFixedBody,
    kBodyUntilClose,
    kChunkLine,
    kChunkData,
    kChunkEnd,
    kTrailers,
    kOtherProtocol,
    kFailed,  // Or given up.
  };

  // Each of these stops when it needs more input, or has set `error`.
  bool readLine(const ByteBuf& in, std::string_view& line, Throwable& error);
  void readFirstLine(ByteBuf& in, Throwable& error);
  void readHeaders(ByteBuf& in, MessageList& out, Throwable& error);
  void readIrregularHeaders(ByteBuf& in, MessageList& out, Throwable& error);
  void beginBody(ByteBuf& in, MessageList& out, Body body, std::optional<int64_t> length, bool chunked);
  void readAfterHead(ByteBuf& in, MessageList& out, Throwable& error);
  void readContent(ByteBuf& in, MessageList& out);
  void readChunkLine(ByteBuf& in, Throwable& error);
  void readChunkEnd(ByteBuf& in, Throwable& error);
  void readTrailers(ByteBuf& in, MessageList& out, Throwable& error);

  // Null if the headers leave no doubt about where the body ends.
  const char* framingFault() const;
  void consumeLines(ByteBuf& in);

  const HttpDecoderConfig config_;
  const internal::HttpTolerance tolerance_;
  State state_ = State::kFirstLine;
  bool isLastMessage_ = false;
  internal::HttpLineScanner scanner_;
  internal::HttpFieldsParser fields_;
  Ref<HttpMessage> message_;  // While its headers are being read.
  int64_t remaining_ = 0;     // Of the body or the chunk.
};

}  // namespace netty
