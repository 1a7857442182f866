// The translation between HttpObjects and the blocks of headers and data of one stream. HTTP/2's stream codec, its
// connection handler and HTTP/3 all use it.
#pragma once

#include <optional>
#include <string_view>

#include "netty_cpp/handler/codec/http/full_http_message.h"
#include "netty_cpp/handler/codec/http/internal/http_body_meter.h"
#include "netty_cpp/handler/codec/http2/http2_headers.h"
#include "netty_cpp/transport/channel.h"

namespace netty::internal {

// The head of a request or a response, which is a FullHttpMessage if `isWhole` or if it is interim. Null for trailers.
// A positive `streamId` goes into the headers.
Ref<HttpMessage> httpHeadOf(const Http2Headers& headers, bool isRequest, bool isWhole, int32_t streamId);
void addHttpTrailers(const Http2Headers& from, HttpHeaders& to);
// "https" if the connection has TLS, and otherwise "http".
std::string_view schemeOf(Channel& connection);

// What the application has written to one stream so far.
class OutboundMessage {
 public:
  // They go in this order, and the last that is present ends the stream if `ends`. The end of an interim response has
  // none of them.
  struct Parts {
    std::optional<Http2Headers> head;
    std::optional<ByteBuf> data;
    std::optional<Http2Headers> trailers;
    bool ends = false;
  };

  // A server calls this, since the method of its request decides what the body of its response is.
  void noteRequest(bool isHead, bool isConnect);
  // Throws for what has no translation. Another head may then be written instead, unless isBroken().
  Parts partsOf(HttpObject& object, std::string_view scheme);
  // Whether the body can no longer have the length that its head declares, so that the stream must be reset.
  bool isBroken() const { return isBroken_; }
  // Whether a new one would do as well. Most streams then need not keep one.
  bool isAsNew() const { return !isBodiless_ && !isAmidInterim_ && !answersConnect_ && !isMetering_; }

 private:
  bool opensTunnel(const HttpMessage& head) const;
  void meterBody(const HttpMessage* head, int64_t bytes, bool isLast);

  HttpBodyMeter meter_;
  bool isMetering_ = false;
  bool isBodiless_ = false;
  bool isAmidInterim_ = false;
  bool answersConnect_ = false;
  bool isBroken_ = false;
};

// These two are for a sharable codec on a stream that is a channel. They keep the stream's OutboundMessage in an
// attribute, if it needs keeping. `reset` is called if the body has broken its length.
void noteRequestOn(Channel& stream, const HttpMessage& request);
OutboundMessage::Parts partsOn(ChannelHandlerContext& ctx, HttpObject& object, std::string_view scheme,
                               void (*reset)(ChannelHandlerContext& ctx));

}  // namespace netty::internal
