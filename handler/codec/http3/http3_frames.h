// What HTTP/3's streams read and write. Create them with make<>(). Only one thread may use one at a time, but writing a
// frame leaves it unchanged. No frame ends a message: the stream's FIN does.
//
//   ctx.write(make<DefaultHttp3HeadersFrame>(Http3Headers().status("200")));
//   ctx.writeAndFlush(make<DefaultHttp3DataFrame>(std::move(body))).addListener(QuicStreamChannel::kShutdownOutput);
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <utility>

#include "netty_cpp/buffer/byte_buf_holder.h"
#include "netty_cpp/handler/codec/http2/http2_headers.h"

namespace netty {

// The two protocols have the same rules for fields.
using Http3Headers = Http2Headers;

class Http3Frame : public virtual ReferenceCounted {
 public:
  // Its number on the wire.
  virtual int64_t type() const = 0;
};

class Http3RequestStreamFrame : public Http3Frame {};
class Http3ControlStreamFrame : public Http3Frame {};

// A head, an interim response or trailers.
class Http3HeadersFrame final : public Http3RequestStreamFrame {
 public:
  static constexpr int64_t kType = 1;

  explicit Http3HeadersFrame(Http3Headers headers = {}) : headers_(std::move(headers)) {}

  int64_t type() const override { return kType; }
  Http3Headers& headers() { return headers_; }
  const Http3Headers& headers() const { return headers_; }

 private:
  Http3Headers headers_;
};

// A piece of a body. Where a body is cut means nothing: a long frame is read in pieces, as it comes.
class Http3DataFrame final : public Http3RequestStreamFrame, public virtual ByteBufHolder {
 public:
  static constexpr int64_t kType = 0;

  explicit Http3DataFrame(ByteBuf content) : content_(std::move(content)) {}

  int64_t type() const override { return kType; }
  ByteBuf& content() override { return content_; }
  const ByteBuf& content() const override { return content_; }
  Ref<ByteBufHolder> replace(ByteBuf content) const override { return make<Http3DataFrame>(std::move(content)); }

 private:
  ByteBuf content_;
};

class Http3SettingsFrame final : public Http3ControlStreamFrame {
 public:
  static constexpr int64_t kType = 4;
  static constexpr int64_t kHttp3SettingsQpackMaxTableCapacity = 1;
  static constexpr int64_t kHttp3SettingsMaxFieldSectionSize = 6;
  static constexpr int64_t kHttp3SettingsQpackBlockedStreams = 7;
  static constexpr int64_t kHttp3SettingsEnableConnectProtocol = 8;

  int64_t type() const override { return kType; }
  std::optional<int64_t> get(int64_t key) const;
  int64_t getOrDefault(int64_t key, int64_t otherwise) const { return get(key).value_or(otherwise); }
  // Gives the earlier value. Throws IllegalArgumentException for a key that is HTTP/2's alone, and for a number that
  // is out of range.
  std::optional<int64_t> put(int64_t key, int64_t value);
  // Pairs of a key and a value, in the order of the keys.
  auto begin() const { return values_.begin(); }
  auto end() const { return values_.end(); }

 private:
  std::map<int64_t, int64_t> values_;
};

// A server's id is that of the first request stream that it will not process. A client's is zero, since there is no
// push.
class Http3GoAwayFrame final : public Http3ControlStreamFrame {
 public:
  static constexpr int64_t kType = 7;

  explicit Http3GoAwayFrame(int64_t id) : id_(id) {}

  int64_t type() const override { return kType; }
  int64_t id() const { return id_; }

 private:
  const int64_t id_;
};

using DefaultHttp3Headers = Http3Headers;
using DefaultHttp3HeadersFrame = Http3HeadersFrame;
using DefaultHttp3DataFrame = Http3DataFrame;
using DefaultHttp3SettingsFrame = Http3SettingsFrame;
using DefaultHttp3GoAwayFrame = Http3GoAwayFrame;

}  // namespace netty
