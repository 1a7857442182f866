// What an Http2FrameCodec reads and writes. Create them with make<>(); only one thread may use one at a time,
// but writing a frame leaves it unchanged, so one frame may be written to streams on several loops.
//
//   ctx.write(make<DefaultHttp2HeadersFrame>(Http2Headers().status("200")));
//   ctx.writeAndFlush(make<DefaultHttp2DataFrame>(std::move(body), /*endStream=*/true));
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "netty_cpp/buffer/byte_buf_holder.h"
#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/handler/codec/http2/http2_exception.h"
#include "netty_cpp/handler/codec/http2/http2_frame_stream.h"
#include "netty_cpp/handler/codec/http2/http2_headers.h"
#include "netty_cpp/handler/codec/http2/http2_settings.h"

namespace netty {

class Http2Frame : public virtual ReferenceCounted {
 public:
  // As in "HEADERS".
  virtual std::string_view name() const = 0;
  std::string toString() const override { return std::string(name()); }
};

class Http2StreamFrame : public Http2Frame {
 public:
  // A frame that is written to an Http2StreamChannel needs none, and is left as it is.
  const Ref<Http2FrameStream>& stream() const { return stream_; }
  Ref<Http2StreamFrame> stream(Ref<Http2FrameStream> stream) {
    setStream(std::move(stream));
    return *this;
  }
  // The same for a caller that has no use for another Ref.
  void setStream(Ref<Http2FrameStream> stream) { stream_ = std::move(stream); }

 private:
  Ref<Http2FrameStream> stream_;
};

// A whole block of headers or trailers, with its CONTINUATION frames.
class Http2HeadersFrame final : public Http2StreamFrame {
 public:
  explicit Http2HeadersFrame(Http2Headers headers, bool endStream = false)
      : headers_(std::move(headers)), endStream_(endStream) {}

  std::string_view name() const override { return "HEADERS"; }
  Http2Headers& headers() { return headers_; }
  const Http2Headers& headers() const { return headers_; }
  bool isEndStream() const { return endStream_; }

 private:
  Http2Headers headers_;
  bool endStream_;
};

// A piece of a body, of any size. Where a body is cut means nothing: pieces are split and joined both ways.
class Http2DataFrame final : public Http2StreamFrame, public virtual ByteBufHolder {
 public:
  explicit Http2DataFrame(ByteBuf content, bool endStream = false)
      : content_(std::move(content)), flowControlledBytes_(content_.readableBytes()), endStream_(endStream) {}
  explicit Http2DataFrame(std::same_as<bool> auto endStream) : Http2DataFrame(Unpooled::emptyBuffer(), endStream) {}

  std::string_view name() const override { return "DATA"; }
  std::string toString() const override { return Http2Frame::toString(); }
  ByteBuf& content() override { return content_; }
  const ByteBuf& content() const override { return content_; }
  Ref<ByteBufHolder> replace(ByteBuf content) const override {
    const auto frame = make<Http2DataFrame>(std::move(content), endStream_);
    frame->stream(stream());
    return frame;
  }
  bool isEndStream() const { return endStream_; }
  // How much to give back with an Http2WindowUpdateFrame.
  int32_t initialFlowControlledBytes() const { return flowControlledBytes_; }

 private:
  ByteBuf content_;
  int32_t flowControlledBytes_;
  bool endStream_;
};

// Written, it fails the stream's writes that still wait. But with kNoError after a write that ends the stream, it waits
// for that.
class Http2ResetFrame final : public Http2StreamFrame {
 public:
  explicit Http2ResetFrame(Http2Error error) : error_(error) {}

  std::string_view name() const override { return "RST_STREAM"; }
  Http2Error error() const { return error_; }
  int64_t errorCode() const { return static_cast<int64_t>(error_); }

 private:
  Http2Error error_;
};

// Written, it says that this much of a stream's data has been dealt with, so the peer may send as much again. With no
// stream, it widens the connection's window by this much. The peer's own are not delivered.
class Http2WindowUpdateFrame final : public Http2StreamFrame {
 public:
  explicit Http2WindowUpdateFrame(int32_t windowSizeIncrement) : increment_(windowSizeIncrement) {}

  std::string_view name() const override { return "WINDOW_UPDATE"; }
  int32_t windowSizeIncrement() const { return increment_; }

 private:
  int32_t increment_;
};

// The codec acknowledges settings and pings by itself.
class Http2SettingsFrame final : public Http2Frame {
 public:
  explicit Http2SettingsFrame(Http2Settings settings) : settings_(std::move(settings)) {}

  std::string_view name() const override { return "SETTINGS"; }
  const Http2Settings& settings() const { return settings_; }

 private:
  Http2Settings settings_;
};

class Http2SettingsAckFrame final : public Http2Frame {
 public:
  std::string_view name() const override { return "SETTINGS(ACK)"; }
};

class Http2PingFrame final : public Http2Frame {
 public:
  explicit Http2PingFrame(int64_t content, bool ack = false) : content_(content), ack_(ack) {}

  std::string_view name() const override { return "PING"; }
  int64_t content() const { return content_; }
  bool ack() const { return ack_; }

 private:
  int64_t content_;
  bool ack_;
};

// Its content is text for debugging. Once one with an error code has been sent, the connection closes.
class Http2GoAwayFrame final : public Http2Frame, public virtual ByteBufHolder {
 public:
  // When it is written, the codec fills in the last stream.
  explicit Http2GoAwayFrame(Http2Error error, ByteBuf content = Unpooled::emptyBuffer(), int32_t lastStreamId = -1)
      : content_(std::move(content)), error_(error), lastStreamId_(lastStreamId) {}

  std::string_view name() const override { return "GOAWAY"; }
  std::string toString() const override { return Http2Frame::toString(); }
  ByteBuf& content() override { return content_; }
  const ByteBuf& content() const override { return content_; }
  Ref<ByteBufHolder> replace(ByteBuf content) const override {
    return make<Http2GoAwayFrame>(error_, std::move(content), lastStreamId_);
  }
  Http2Error error() const { return error_; }
  int64_t errorCode() const { return static_cast<int64_t>(error_); }
  // The peer has done nothing for later streams, so they are safe to try again.
  int32_t lastStreamId() const { return lastStreamId_; }

 private:
  ByteBuf content_;
  Http2Error error_;
  int32_t lastStreamId_;
};

using DefaultHttp2HeadersFrame = Http2HeadersFrame;
using DefaultHttp2DataFrame = Http2DataFrame;
using DefaultHttp2ResetFrame = Http2ResetFrame;
using DefaultHttp2WindowUpdateFrame = Http2WindowUpdateFrame;
using DefaultHttp2SettingsFrame = Http2SettingsFrame;
using DefaultHttp2PingFrame = Http2PingFrame;
using DefaultHttp2GoAwayFrame = Http2GoAwayFrame;

}  // namespace netty
