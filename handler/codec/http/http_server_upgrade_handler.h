// HttpServerUpgradeHandler switches a connection to a protocol that a request's Upgrade header offers.
//
//   auto codec = make<HttpServerCodec>();
//   ch.pipeline().addLast(codec, make<HttpServerUpgradeHandler>(codec, newUpgradeCodec), make<MyHandler>());
//
// It aggregates such a request, sends 101, calls upgradeTo(), fires an UpgradeEvent, and removes itself and the source
// codec. Bytes that followed the request then reach the new handlers. Other requests pass on as they are. A request
// with an Upgrade header waits until the responses to earlier requests have been written.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "netty_cpp/handler/codec/http/http_object_aggregator.h"

namespace netty {

class HttpServerUpgradeHandler : public HttpObjectAggregator {
 public:
  class SourceCodec : public virtual ReferenceCounted {
   public:
    // Takes the codec out of the pipeline.
    virtual void upgradeFrom(ChannelHandlerContext& ctx) = 0;
  };

  class UpgradeCodec : public virtual ReferenceCounted {
   public:
    // Headers that the request must have, and name in its Connection header.
    virtual std::vector<std::string> requiredUpgradeHeaders() const { return {}; }
    // May add to the headers of the 101. If it is false, the request passes on, aggregated, and is not upgraded.
    virtual bool prepareUpgradeResponse(ChannelHandlerContext& ctx, FullHttpRequest& upgradeRequest,
                                        HttpHeaders& upgradeHeaders) {
      return true;
    }
    // Adds the protocol's handlers after `ctx`. They may write at once.
    virtual void upgradeTo(ChannelHandlerContext& ctx, FullHttpRequest& upgradeRequest) = 0;
  };

  // Asked for each protocol that is offered, in order, until it gives something other than null.
  using UpgradeCodecFactory = std::function<Ref<UpgradeCodec>(std::string_view protocol)>;

  class UpgradeEvent {
   public:
    UpgradeEvent(std::string protocol, Ref<FullHttpRequest> request)
        : protocol_(std::move(protocol)), request_(std::move(request)) {}

    const std::string& protocol() const { return protocol_; }
    FullHttpRequest& upgradeRequest() const { return *request_; }
    std::string toString() const { return "UpgradeEvent(" + protocol_ + ")"; }

   private:
    std::string protocol_;
    Ref<FullHttpRequest> request_;
  };

  // A request that would be upgraded, and has a longer body than `maxContentLength`, gets 413.
  HttpServerUpgradeHandler(Ref<SourceCodec> sourceCodec, UpgradeCodecFactory upgradeCodecFactory,
                           int32_t maxContentLength = 0);

 protected:
  void decode(ChannelHandlerContext& ctx, HttpObject& msg, MessageList& out) override;
  // Asked about each request that has an Upgrade header.
  virtual bool shouldHandleUpgradeRequest(HttpRequest& request) { return true; }

 private:
  bool answersItself(const Message& msg) const override;
  void chooseCodec(HttpRequest& request);
  bool upgrade(ChannelHandlerContext& ctx, FullHttpRequest& request);

  const Ref<SourceCodec> sourceCodec_;
  const UpgradeCodecFactory factory_;
  // For the latest request.
  Ref<UpgradeCodec> codec_;
  std::string protocol_;
};

}  // namespace netty
