// HttpObjectEncoder, the base of HttpRequestEncoder and HttpResponseEncoder. Write a FullHttpMessage, or else a head,
// its body as HttpContent, ByteBuf or FileRegion, and a LastHttpContent. Anything out of that order fails its write.
//
// The body is chunked if the head's Transfer-Encoding says so, and Content-Length is then left out. Only a chunked body
// has trailers. The encoder changes nothing in what it is given.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "netty_cpp/handler/codec/http/full_http_message.h"
#include "netty_cpp/handler/codec/message_to_message_encoder.h"

namespace netty {

class HttpObjectEncoder : public MessageToMessageEncoder<Message> {
 public:
  bool acceptOutboundMessage(const Message& msg) override;
  bool isSharable() const final { return false; }

 protected:
  // The pieces of a request line or a status line, without its CRLF.
  using FirstLine = std::initializer_list<std::string_view>;

  void encode(ChannelHandlerContext& ctx, Message& msg, MessageList& out) final;

  // Calls encodeHead() for a message of the subclass's kind, and throws for another.
  virtual void encodeMessage(ChannelHandlerContext& ctx, const HttpMessage& message, MessageList& out) = 0;
  // Encodes a head with these headers in place of its own, and its content too if it has any.
  void encodeHead(ChannelHandlerContext& ctx, const HttpMessage& message, FirstLine line, const HttpHeaders& headers,
                  bool dropBody, MessageList& out);
  // If so, bytes that are written between messages pass through as they are.
  virtual bool hasSwitchedProtocol() const { return false; }

 private:
  enum class State : uint8_t { kBetweenMessages, kPlainBody, kChunkedBody, kDroppedBody };
  class Output;

  void encodeContent(Output& output, const HttpContent& content);
  void encodeBytes(Output& output, const ByteBuf& bytes) const;

  State state_ = State::kBetweenMessages;
};

}  // namespace netty
