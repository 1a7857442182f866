// Http2ConnectionHandler speaks HTTP/2 on a channel. It gives the frames that come to an Http2FrameListener, and its
// encoder() writes frames by their streams' ids. Http2ConnectionHandlerBuilder makes one. A subclass that overrides a
// callback must call this class's too.
//
// Data waits for the peer's windows, and everything for room in the channel. A flush during a read takes effect when
// the read is complete, which also sends what listeners have written. Once reading has begun it goes on, whatever
// autoRead says. A ReadPause on the connection stops it, unless data waits for a window update and the pause is a later
// handler's or the user's. close() sends GOAWAY first. So does a ChannelDrainEvent, after which the connection closes
// with its last stream; a server still serves the requests that cross that GOAWAY.
//
// Ownership: the handler owns its connection, encoder and decoder, and may be a listener of its own. Threads: its
// executor only. Re-entrancy: listeners and later handlers may write, flush and close at any point.
#pragma once

#include "netty_cpp/handler/codec/http2/http2_connection_decoder.h"
#include "netty_cpp/handler/codec/http2/http2_connection_encoder.h"
#include "netty_cpp/handler/codec/http2/internal/http2_session_handler.h"

namespace netty {

// A client's handler gets this user event, and passes it on, once the channel is active and the preface is written.
struct Http2ConnectionPrefaceAndSettingsFrameWrittenEvent {};

class Http2ConnectionHandler : public internal::Http2SessionHandler {
 public:
  // The decoder and the encoder must have the same connection. What the settings leave out keeps the value of
  // Http2Settings::defaultSettings().
  Http2ConnectionHandler(Ref<Http2ConnectionDecoder> decoder, Ref<Http2ConnectionEncoder> encoder,
                         const Http2Settings& initialSettings);
  ~Http2ConnectionHandler() override;

  const Ref<Http2Connection>& connection() { return encoder().connection(); }
  Http2ConnectionDecoder& decoder();
  Http2ConnectionEncoder& encoder();

  // The encoder's writeRstStream() and writeGoAway().
  ChannelFuture resetStream(ChannelHandlerContext& ctx, int32_t streamId, Http2Error error,
                            const ChannelPromise& promise);
  ChannelFuture goAway(ChannelHandlerContext& ctx, int32_t lastStreamId, Http2Error error, ByteBuf debugData,
                       const ChannelPromise& promise);
  // Gets the peer's faults, what a frame listener throws, and an earlier handler's Http2Exception. It calls one of the
  // two methods below, and flushes.
  virtual void onError(ChannelHandlerContext& ctx, bool outbound, const Throwable& cause);

  // The upgrade codecs call these, once the handler has been added and before it has read anything. They open stream 1,
  // whose request went over HTTP/1.1. Otherwise they throw Http2Exception.
  void onHttpClientUpgrade(bool isHeadRequest = false);
  void onHttpServerUpgrade(const Http2Settings& settings);

  void handlerAdded(ChannelHandlerContext& ctx) override;
  void channelActive(ChannelHandlerContext& ctx) override;
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override;

 protected:
  // For Http2FrameCodec, which has no Http2Connection until somebody asks for one.
  explicit Http2ConnectionHandler(const internal::Http2Options& options) : Http2SessionHandler(options) {}

  // Sends GOAWAY, with INTERNAL_ERROR if `http2Ex` is null, and closes. For a fault of the peer, the GOAWAY is on its
  // way already, whatever an override does.
  virtual void onConnectionError(ChannelHandlerContext& ctx, bool outbound, const Throwable& cause,
                                 const Http2Exception* http2Ex);
  // Resets the stream. For a fault of the peer, that has been done already.
  virtual void onStreamError(ChannelHandlerContext& ctx, bool outbound, const Throwable& cause,
                             const Http2Exception::StreamException& http2Ex);

  // For the library's subclasses. Null if there is no Http2Connection yet.
  internal::Http2ConnectionModel* model() const { return encoder_ ? &encoder_->connection()->model() : nullptr; }
  void takeNotice(ChannelHandlerContext& ctx, internal::Http2Notice& notice) override;

 private:
  friend class internal::Http2ConnectionModel;

  void takeFrame(ChannelHandlerContext& ctx, Ref<Http2Frame>&& frame) override;
  void takeStreamEvent(ChannelHandlerContext& ctx, Http2FrameStreamEvent&& event) override;
  void takeFailure(ChannelHandlerContext& ctx, const Throwable& cause) override;
  void takeEnd() final;
  virtual void announcePreface(ChannelHandlerContext& ctx);

  void deliver(ChannelHandlerContext& ctx, Http2StreamFrame& frame);
  void reportError(ChannelHandlerContext& ctx, const Throwable& cause);
  void notePreface(ChannelHandlerContext& ctx);
  void upgrade(bool isServer, const Http2Settings& peerSettings, bool isHeadRequest);

  Ref<Http2ConnectionDecoder> decoder_;
  Ref<Http2ConnectionEncoder> encoder_;
  ChannelHandlerContext* ctx_ = nullptr;  // It is set from handlerAdded() until the end.
  bool hasAnnouncedPreface_ = false;
  bool hasGivenUp_ = false;  // After a connection error, the listener gets no more frames.
};

}  // namespace netty
