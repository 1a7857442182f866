// DelegatingDecompressorFrameListener inflates the data of streams whose content-encoding HttpContentDecompressor would
// undo, and takes that header and the length out. It is in //handler/codec/http2:compression.
//
// The listener gets pieces of at most 64 KiB, and counts and consumes the inflated bytes. Much work is spread over
// several turns of the loop, and the connection's later frames wait meanwhile. A body that is corrupt, cut short or
// inflates to more than maxInflatedSize resets its stream with INTERNAL_ERROR. It serves one connection, on its
// executor.
#pragma once

#include <cstdint>

#include "netty_cpp/handler/codec/http2/http2_frame_listener.h"

namespace netty {

class DelegatingDecompressorFrameListener : public Http2FrameListenerDecorator {
 public:
  static constexpr int64_t kDefaultMaxInflatedSize = 64 * 1024 * 1024;

  DelegatingDecompressorFrameListener(Ref<Http2Connection> connection, Ref<Http2FrameListener> listener,
                                      int64_t maxInflatedSize = kDefaultMaxInflatedSize);

  int32_t onDataRead(ChannelHandlerContext& ctx, int32_t streamId, ByteBuf& data, int32_t padding,
                     bool endOfStream) override;
  void onHeadersRead(ChannelHandlerContext& ctx, int32_t streamId, Http2Headers& headers, int32_t padding,
                     bool endOfStream) override;
  void onHeadersRead(ChannelHandlerContext& ctx, int32_t streamId, Http2Headers& headers, int32_t streamDependency,
                     int16_t weight, bool exclusive, int32_t padding, bool endOfStream) override;

 private:
  struct Body;

  void noteHeaders(ChannelHandlerContext& ctx, int32_t streamId, Http2Headers& headers, bool endOfStream);
  void inflate(ChannelHandlerContext& ctx, Http2Stream& stream, Body& body, bool endOfStream);

  const Ref<Http2Connection> connection_;
  const Http2Connection::PropertyKey<Ref<Body>> bodyKey_;
  const int64_t maxInflatedSize_;
  int64_t workSinceYield_ = 0;
};

}  // namespace netty
