// HttpClientUpgradeHandler offers another protocol in the first request that is written, and switches to it on a 101.
//
//   auto codec = make<HttpClientCodec>();
//   ch.pipeline().addLast(codec, make<HttpClientUpgradeHandler>(codec, upgradeCodec, 65536), make<MyHandler>());
//
// It reports each step with an UpgradeEvent, and removes itself once it has the answer. Any other final response passes
// on as it is. Bytes that followed a 101 reach the new handlers. A request that is written meanwhile fails.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "netty_cpp/handler/codec/http/http_object_aggregator.h"

namespace netty {

class HttpClientUpgradeHandler : public HttpObjectAggregator {
 public:
  enum class UpgradeEvent : uint8_t { kUpgradeIssued, kUpgradeSuccessful, kUpgradeRejected };

  class SourceCodec : public virtual ReferenceCounted {
   public:
    // The first stops it encoding, and the second takes it out of the pipeline.
    virtual void prepareUpgradeFrom(ChannelHandlerContext& ctx) = 0;
    virtual void upgradeFrom(ChannelHandlerContext& ctx) = 0;
  };

  class UpgradeCodec : public virtual ReferenceCounted {
   public:
    virtual std::string protocol() const = 0;
    // Sets the protocol's own headers, and gives their names for the Connection header.
    virtual std::vector<std::string> setUpgradeHeaders(ChannelHandlerContext& ctx, HttpRequest& upgradeRequest) {
      return {};
    }
    // Adds the protocol's handlers after `ctx`. They may write at once. If it throws, the connection closes.
    virtual void upgradeTo(ChannelHandlerContext& ctx, FullHttpResponse& upgradeResponse) = 0;
  };

  HttpClientUpgradeHandler(Ref<SourceCodec> sourceCodec, Ref<UpgradeCodec> upgradeCodec, int32_t maxContentLength);

  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override;

 protected:
  void decode(ChannelHandlerContext& ctx, HttpObject& msg, MessageList& out) override;

 private:
  void upgrade(ChannelHandlerContext& ctx, FullHttpResponse& response);

  const Ref<SourceCodec> sourceCodec_;
  const Ref<UpgradeCodec> upgradeCodec_;
  bool requested_ = false;
};

}  // namespace netty
