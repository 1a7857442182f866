// InboundHttp2ToHttpAdapter gathers each stream's frames into a FullHttpRequest or a FullHttpResponse, and fires that
// down the pipeline. The message has its stream's id in HttpConversionUtil::ExtensionHeaderNames::kStreamId.
//
//   auto connection = make<DefaultHttp2Connection>(/*server=*/true);
//   auto adapter = InboundHttp2ToHttpAdapterBuilder(connection).maxContentLength(1 << 20).build();
//   pipeline.addLast(HttpToHttp2ConnectionHandlerBuilder().connection(connection).frameListener(adapter).build());
//
// An interim response is fired at once. So is the head of a request with an Expect header, and then again, without that
// header, when the body is whole. A longer body than maxContentLength resets its stream with ENHANCE_YOUR_CALM. The
// peer's reset is fired as an Http2Exception::StreamException. An adapter serves one connection, on its executor.
#pragma once

#include <cstdint>
#include <utility>

#include "netty_cpp/handler/codec/http/full_http_message.h"
#include "netty_cpp/handler/codec/http2/http2_frame_listener.h"

namespace netty {

class InboundHttp2ToHttpAdapter : public Http2FrameListener {
 public:
  // With `propagateSettings`, the peer's Http2Settings are fired as messages too.
  InboundHttp2ToHttpAdapter(Ref<Http2Connection> connection, int32_t maxContentLength, bool propagateSettings);

  using Http2FrameListener::onHeadersRead;
  void onHeadersRead(ChannelHandlerContext& ctx, int32_t streamId, Http2Headers& headers, int32_t padding,
                     bool endOfStream) override;
  int32_t onDataRead(ChannelHandlerContext& ctx, int32_t streamId, ByteBuf& data, int32_t padding,
                     bool endOfStream) override;
  void onRstStreamRead(ChannelHandlerContext& ctx, int32_t streamId, Http2Error error) override;
  void onSettingsRead(ChannelHandlerContext& ctx, const Http2Settings& settings) override;

 protected:
  // Sets the Content-Length, and fires the message.
  virtual void fireChannelRead(ChannelHandlerContext& ctx, Ref<FullHttpMessage> msg, Http2Stream& stream);

 private:
  struct Unfinished;

  Ref<Http2Stream> streamOf(int32_t streamId) const;
  void finish(ChannelHandlerContext& ctx, Http2Stream& stream);

  const Ref<Http2Connection> connection_;
  const Http2Connection::PropertyKey<Unfinished> messageKey_;
  const int32_t maxContentLength_;
  const bool propagateSettings_;
};

class InboundHttp2ToHttpAdapterBuilder {
 public:
  explicit InboundHttp2ToHttpAdapterBuilder(Ref<Http2Connection> connection) : connection_(std::move(connection)) {}

  // It must be set, and be positive.
  InboundHttp2ToHttpAdapterBuilder& maxContentLength(int32_t maxContentLength) {
    maxContentLength_ = maxContentLength;
    return *this;
  }
  InboundHttp2ToHttpAdapterBuilder& propagateSettings(bool propagate) {
    propagateSettings_ = propagate;
    return *this;
  }
  Ref<InboundHttp2ToHttpAdapter> build() const {
    return make<InboundHttp2ToHttpAdapter>(connection_, maxContentLength_, propagateSettings_);
  }

 private:
  Ref<Http2Connection> connection_;
  int32_t maxContentLength_ = 0;
  bool propagateSettings_ = false;
};

}  // namespace netty
