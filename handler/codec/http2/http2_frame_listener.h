// Http2FrameListener gets the frames that an Http2ConnectionHandler reads. Each callback does nothing by default.
//
// Ownership: the arguments are valid for the call. A listener may move from those that are not const.
// Threads: the handler's executor. Re-entrancy: a callback may write, flush, reset streams and close the channel, and
// no callback runs inside another. What a callback throws goes to the handler's onError().
#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "netty_cpp/handler/codec/http2/http2_connection.h"
#include "netty_cpp/handler/codec/http2/http2_headers.h"
#include "netty_cpp/handler/codec/http2/http2_settings.h"
#include "netty_cpp/transport/channel_handler_context.h"

namespace netty {

// The flags of a frame, as a value. The names are those of the standard frames; an extension has its own meanings.
class Http2Flags {
 public:
  static constexpr uint8_t kEndStream = 0x1, kEndHeaders = 0x4, kAck = 0x1, kPadded = 0x8, kPriority = 0x20;

  constexpr explicit Http2Flags(uint8_t value = 0) : value_(value) {}

  constexpr uint8_t value() const { return value_; }
  constexpr bool isFlagSet(uint8_t mask) const { return (value_ & mask) != 0; }
  constexpr bool endOfStream() const { return isFlagSet(kEndStream); }
  constexpr bool endOfHeaders() const { return isFlagSet(kEndHeaders); }
  constexpr bool ack() const { return isFlagSet(kAck); }
  constexpr bool paddingPresent() const { return isFlagSet(kPadded); }
  constexpr bool priorityPresent() const { return isFlagSet(kPriority); }

  constexpr Http2Flags& setFlag(bool on, uint8_t mask) {
    value_ = static_cast<uint8_t>(on ? value_ | mask : value_ & ~mask);
    return *this;
  }
  constexpr Http2Flags& endOfStream(bool on) { return setFlag(on, kEndStream); }
  constexpr Http2Flags& endOfHeaders(bool on) { return setFlag(on, kEndHeaders); }
  constexpr Http2Flags& ack(bool on) { return setFlag(on, kAck); }
  constexpr Http2Flags& paddingPresent(bool on) { return setFlag(on, kPadded); }
  constexpr Http2Flags& priorityPresent(bool on) { return setFlag(on, kPriority); }

  std::string toString() const { return "Http2Flags(" + std::to_string(value_) + ")"; }
  constexpr bool operator==(const Http2Flags&) const = default;
  template <class H>
  friend H AbslHashValue(H state, const Http2Flags& flags) {
    return H::combine(std::move(state), flags.value_);
  }

 private:
  uint8_t value_;
};

class Http2FrameListener : public virtual ReferenceCounted {
 public:
  // Gives how many of the bytes it has dealt with. The rest hold the stream's window shut until they are passed to
  // Http2LocalFlowController::consumeBytes(). Where a body is cut means nothing, and `padding` is always zero.
  virtual int32_t onDataRead(ChannelHandlerContext& ctx, int32_t streamId, ByteBuf& data, int32_t padding,
                             bool endOfStream) {
    return data.readableBytes();
  }
  // The handler calls the second, with the default priority. By default the second calls the first.
  virtual void onHeadersRead(ChannelHandlerContext& ctx, int32_t streamId, Http2Headers& headers, int32_t padding,
                             bool endOfStream) {}
  virtual void onHeadersRead(ChannelHandlerContext& ctx, int32_t streamId, Http2Headers& headers,
                             int32_t streamDependency, int16_t weight, bool exclusive, int32_t padding,
                             bool endOfStream) {
    onHeadersRead(ctx, streamId, headers, padding, endOfStream);
  }
  // The handler itself pays no heed to priorities.
  virtual void onPriorityRead(ChannelHandlerContext& ctx, int32_t streamId, int32_t streamDependency, int16_t weight,
                              bool exclusive) {}
  virtual void onRstStreamRead(ChannelHandlerContext& ctx, int32_t streamId, Http2Error error) {}
  // The handler acknowledges settings and pings by itself.
  virtual void onSettingsRead(ChannelHandlerContext& ctx, const Http2Settings& settings) {}
  virtual void onSettingsAckRead(ChannelHandlerContext& ctx) {}
  virtual void onPingRead(ChannelHandlerContext& ctx, int64_t data) {}
  virtual void onPingAckRead(ChannelHandlerContext& ctx, int64_t data) {}
  virtual void onGoAwayRead(ChannelHandlerContext& ctx, int32_t lastStreamId, Http2Error error, ByteBuf& debugData) {}
  virtual void onWindowUpdateRead(ChannelHandlerContext& ctx, int32_t streamId, int32_t windowSizeIncrement) {}
  virtual void onUnknownFrame(ChannelHandlerContext& ctx, uint8_t frameType, int32_t streamId, Http2Flags flags,
                              ByteBuf& payload) {}
};

using Http2FrameAdapter = Http2FrameListener;

class Http2EventAdapter : public Http2Connection::Listener, public Http2FrameListener {};

// Passes each frame on to another listener. If that is an Http2ConnectionHandler, which owns its listeners, the
// decorator does not keep it alive, and must serve no other handler.
class Http2FrameListenerDecorator : public Http2FrameListener {
 public:
  explicit Http2FrameListenerDecorator(Ref<Http2FrameListener> listener);

  int32_t onDataRead(ChannelHandlerContext& ctx, int32_t streamId, ByteBuf& data, int32_t padding,
                     bool endOfStream) override {
    return listener_->onDataRead(ctx, streamId, data, padding, endOfStream);
  }
  void onHeadersRead(ChannelHandlerContext& ctx, int32_t streamId, Http2Headers& headers, int32_t padding,
                     bool endOfStream) override {
    listener_->onHeadersRead(ctx, streamId, headers, padding, endOfStream);
  }
  void onHeadersRead(ChannelHandlerContext& ctx, int32_t streamId, Http2Headers& headers, int32_t streamDependency,
                     int16_t weight, bool exclusive, int32_t padding, bool endOfStream) override {
    listener_->onHeadersRead(ctx, streamId, headers, streamDependency, weight, exclusive, padding, endOfStream);
  }
  void onPriorityRead(ChannelHandlerContext& ctx, int32_t streamId, int32_t streamDependency, int16_t weight,
                      bool exclusive) override {
    listener_->onPriorityRead(ctx, streamId, streamDependency, weight, exclusive);
  }
  void onRstStreamRead(ChannelHandlerContext& ctx, int32_t streamId, Http2Error error) override {
    listener_->onRstStreamRead(ctx, streamId, error);
  }
  void onSettingsRead(ChannelHandlerContext& ctx, const Http2Settings& settings) override {
    listener_->onSettingsRead(ctx, settings);
  }
  void onSettingsAckRead(ChannelHandlerContext& ctx) override { listener_->onSettingsAckRead(ctx); }
  void onPingRead(ChannelHandlerContext& ctx, int64_t data) override { listener_->onPingRead(ctx, data); }
  void onPingAckRead(ChannelHandlerContext& ctx, int64_t data) override { listener_->onPingAckRead(ctx, data); }
  void onGoAwayRead(ChannelHandlerContext& ctx, int32_t lastStreamId, Http2Error error, ByteBuf& debugData) override {
    listener_->onGoAwayRead(ctx, lastStreamId, error, debugData);
  }
  void onWindowUpdateRead(ChannelHandlerContext& ctx, int32_t streamId, int32_t windowSizeIncrement) override {
    listener_->onWindowUpdateRead(ctx, streamId, windowSizeIncrement);
  }
  void onUnknownFrame(ChannelHandlerContext& ctx, uint8_t frameType, int32_t streamId, Http2Flags flags,
                      ByteBuf& payload) override {
    listener_->onUnknownFrame(ctx, frameType, streamId, flags, payload);
  }

 protected:
  Http2FrameListener* const listener_;

 private:
  const Ref<Http2FrameListener> owner_;
};

}  // namespace netty
