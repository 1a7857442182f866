// Http2ConnectionEncoder, the writing side of an Http2ConnectionHandler.
//
//   encoder().writeHeaders(ctx, id, Http2Headers().status("200"), 0, false, ctx.newPromise());
//   encoder().writeData(ctx, id, std::move(body), 0, true, ctx.newPromise());
//   ctx.channel().flush();  // Not needed during a read.
//
// No method throws: a write that cannot be made fails its promise, and the connection goes on. Frames always start from
// the handler's own place in the pipeline, whatever `ctx` is. No padding or priority is sent. Threads: the handler's
// executor only. Re-entrancy: the connection's listeners, and those of promises, may run inside any method.
#pragma once

#include <cstdint>

#include "netty_cpp/handler/codec/http2/http2_frame_listener.h"

namespace netty {

class Http2ConnectionEncoder final : public ReferenceCounted {
 public:
  explicit Http2ConnectionEncoder(Ref<Http2Connection> connection);

  const Ref<Http2Connection>& connection() const { return connection_; }
  Http2RemoteFlowController& flowController() const { return connection_->remote().flowController(); }

  // A client opens a stream by using a new id, which must be above all that it has used. If the server has as many
  // streams as it allows, the stream's frames wait.
  ChannelFuture writeHeaders(ChannelHandlerContext& ctx, int32_t streamId, Http2Headers headers, int32_t padding,
                             bool endStream, const ChannelPromise& promise);
  ChannelFuture writeHeaders(ChannelHandlerContext& ctx, int32_t streamId, Http2Headers headers,
                             int32_t streamDependency, int16_t weight, bool exclusive, int32_t padding, bool endStream,
                             const ChannelPromise& promise) {
    return writeHeaders(ctx, streamId, std::move(headers), padding, endStream, promise);
  }
  // The data waits for the peer's windows, and meanwhile counts against the channel's water marks.
  ChannelFuture writeData(ChannelHandlerContext& ctx, int32_t streamId, ByteBuf data, int32_t padding, bool endStream,
                          const ChannelPromise& promise);
  // It fails the stream's writes that still wait, but with kNoError it waits for a write that ends the stream. For a
  // stream that has closed, it sends nothing and succeeds.
  ChannelFuture writeRstStream(ChannelHandlerContext& ctx, int32_t streamId, Http2Error error,
                               const ChannelPromise& promise);
  ChannelFuture writeSettings(ChannelHandlerContext& ctx, const Http2Settings& settings, const ChannelPromise& promise);
  // `ack` must be false, since the handler answers pings by itself.
  ChannelFuture writePing(ChannelHandlerContext& ctx, bool ack, int64_t data, const ChannelPromise& promise);
  // A server closes its streams above `lastStreamId`, and never names one that it has not accepted. But INT32_MAX with
  // kNoError only warns the client. After any other error code, the connection closes.
  ChannelFuture writeGoAway(ChannelHandlerContext& ctx, int32_t lastStreamId, Http2Error error, ByteBuf debugData,
                            const ChannelPromise& promise);
  // An extension frame: its type is above 9, and its payload has at most 16,384 bytes. It may overtake data.
  ChannelFuture writeFrame(ChannelHandlerContext& ctx, uint8_t frameType, int32_t streamId, Http2Flags flags,
                           ByteBuf payload, const ChannelPromise& promise);

 private:
  const Ref<Http2Connection> connection_;
};

using DefaultHttp2ConnectionEncoder = Http2ConnectionEncoder;

}  // namespace netty
