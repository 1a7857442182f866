// HttpObjectEncoder, the base of HttpRequestEncoder and HttpResponseEncoder. Write a FullHttpMessage, or else a head,
// its body as HttpContent, ByteBuf or FileRegion, and a LastHttpContent. Anything out of that order fails its write.
//
// The body is chunked if the head's Transfer-Encoding says so, and Content-Length is then left out. Only a chunked body
// has trailers. The encoder changes nothing in what it is given.
#pragma once

#include <cstdint>
#include <span>

#include "netty_cpp/handler/codec/http/full_http_message.h"
#include "netty_cpp/handler/codec/message_to_message_encoder.h"

namespace netty {

class HttpObjectEncoder : public MessageToMessageEncoder<Message> {
 public:
  bool acceptOutboundMessage(const Message& msg) override;
  bool isSharable() const final { return false; }

 protected:
  // A message that has a head, with what else it is.
  struct Parts {
    const HttpMessage& message;
    const HttpContent* content;
    const LastHttpContent* last;
  };

  void encode(ChannelHandlerContext& ctx, Message& msg, MessageList& out) final;

  // Calls encodeHead() for a message of the subclass's kind, and throws for another.
  virtual void encodeMessage(ChannelHandlerContext& ctx, const Parts& parts, MessageList& out) = 0;
  // Encodes a head with these headers in place of its own, and its content too if it has any. `writeLine(char*)` puts a
  // first line of `lineSize` bytes there, without its CRLF.
  template <class WriteLine>
  void encodeHead(ChannelHandlerContext& ctx, const Parts& parts, size_t lineSize, WriteLine writeLine,
                  const HttpHeaders& headers, bool dropBody, MessageList& out) {
    ByteBuf buffer = ctx.alloc().buffer(capacityFor(lineSize + headers.wireText().size(), parts));
    char* line = reinterpret_cast<char*>(buffer.writableSpan().data());
    writeLine(line);
    finishHead(ctx, parts, buffer, {line, lineSize}, headers, dropBody, out);
  }
  // If so, bytes that are written between messages pass through as they are.
  virtual bool hasSwitchedProtocol() const { return false; }

 private:
  enum class State : uint8_t { kBetweenMessages, kPlainBody, kChunkedBody, kDroppedBody };
  class Output;

  static int32_t capacityFor(size_t headSize, const Parts& parts);
  void finishHead(ChannelHandlerContext& ctx, const Parts& parts, ByteBuf& buffer, std::span<char> line,
                  const HttpHeaders& headers, bool dropBody, MessageList& out);
  void finishAnyHead(ChannelHandlerContext& ctx, const Parts& parts, ByteBuf& buffer, const HttpHeaders& headers,
                     bool dropBody, MessageList& out);
  void encodeWithoutHead(ChannelHandlerContext& ctx, Message& msg, MessageList& out);
  void encodeContent(Output& output, const HttpContent& content, const LastHttpContent* last);
  void encodeBytes(Output& output, const ByteBuf& bytes) const;

  State state_ = State::kBetweenMessages;
};

}  // namespace netty
