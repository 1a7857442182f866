// HttpObjectEncoder, the base of HttpRequestEncoder and HttpResponseEncoder. Write a FullHttpMessage, or else a head,
// its body as HttpContent, ByteBuf or FileRegion, and a LastHttpContent. Anything out of that order fails its write.
//
// The body is chunked if the head's Transfer-Encoding says so, and Content-Length is then left out. Only a chunked body
// has trailers. The encoder changes nothing in what it is given.
//
// A write that makes a body longer than its Content-Length, or ends the body short of that, fails with
// EncoderException. So does a body in a request that declares none. The channel then closes, once the earlier writes
// have been sent. A body is not checked if part of it passes the encoder as another type, such as a ChunkedInput.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "netty_cpp/handler/codec/http/full_http_message.h"
#include "netty_cpp/handler/codec/http/internal/http_body_meter.h"
#include "netty_cpp/handler/codec/message_to_message_encoder.h"
#include "netty_cpp/transport/internal/in_place_write.h"

namespace netty {

class HttpObjectEncoder : public MessageToMessageEncoder<Message> {
 public:
  bool acceptOutboundMessage(const Message& msg) override;
  bool isSharable() const final { return false; }
  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override;

 protected:
  // A message that has a head, with what else it is.
  struct Parts {
    const HttpMessage& message;
    const HttpContent* content;
    const LastHttpContent* last;
    const ChannelPromise& promise;
  };

  // Only for what has no head.
  void encode(ChannelHandlerContext& ctx, Message& msg, MessageList& out) final;

  // Calls encodeHead() for a message of the subclass's kind, and throws for another.
  virtual void encodeMessage(ChannelHandlerContext& ctx, const Parts& parts, MessageList& out) = 0;
  // Encodes a head with these headers in place of its own, and its content too if it has any. `writeLine(char*)` puts a
  // first line of `lineSize` bytes there, without its CRLF. It may write the result at once, which runs user code,
  // instead of adding it to `out`.
  template <class WriteLine>
  void encodeHead(ChannelHandlerContext& ctx, const Parts& parts, size_t lineSize, WriteLine writeLine,
                  const HttpHeaders& headers, internal::HttpBodyRule rule, MessageList& out) {
    beginMetering(ctx, parts, headers, rule);
    const bool dropBody = rule == internal::HttpBodyRule::kLeftOut;
    const std::string_view fields = headers.wireText();
    if (isWholeAndShort(parts, headers) && !internal::hasPartsInFlight(ctx)) {
      const std::string_view body = dropBody ? "" : parts.last->content().readableView();
      const int32_t size = sizeOfHead(lineSize + fields.size(), body.size());
      return internal::InPlaceWrite::write(ctx, size, parts.promise, [&](std::byte* room) {
        writeLine(reinterpret_cast<char*>(room));
        putAfterLine(reinterpret_cast<char*>(room) + lineSize, fields, body);
      });
    }
    ByteBuf buffer = ctx.alloc().buffer(capacityFor(lineSize + fields.size(), parts));
    writeLine(reinterpret_cast<char*>(buffer.writableSpan().data()));
    finishHead(ctx, parts, buffer.writerIndex(static_cast<int32_t>(lineSize)), headers, dropBody, out);
  }
  bool isInMessage() const { return state_ != State::kBetweenMessages; }
  // If so, bytes that are written between messages pass through as they are.
  virtual bool hasSwitchedProtocol() const { return false; }

 private:
  enum class State : uint8_t { kBetweenMessages, kPlainBody, kChunkedBody, kDroppedBody, kClosing };
  class Output;

  static bool isWholeAndShort(const Parts& parts, const HttpHeaders& headers);
  static int32_t sizeOfHead(size_t lineAndFields, size_t extra);
  static int32_t capacityFor(size_t lineAndFields, const Parts& parts);
  static void putAfterLine(char* next, std::string_view fields, std::string_view body);
  void beginMetering(ChannelHandlerContext& ctx, const Parts& parts, const HttpHeaders& headers,
                     internal::HttpBodyRule rule);
  void meter(ChannelHandlerContext& ctx, int64_t bytes, bool isLast);
  void writeWithHead(ChannelHandlerContext& ctx, Message& msg, const Parts& parts);
  void finishHead(ChannelHandlerContext& ctx, const Parts& parts, ByteBuf& buffer, const HttpHeaders& headers,
                  bool dropBody, MessageList& out);
  void encodeContent(Output& output, const HttpContent& content, const LastHttpContent* last);
  void encodeBytes(Output& output, const ByteBuf& bytes) const;

  State state_ = State::kBetweenMessages;
  internal::HttpBodyMeter meter_;
};

}  // namespace netty
