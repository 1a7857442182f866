// ProxyExchange, the client's side of one request after another: it passes the request to an UpstreamCall and the
// answer back, makes each side wait for the other, and decides how the client learns of a failure. For the client's
// loop.
//
// Any write may call back into it, and may end it. So it brings its state up to date before it writes.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>

#include "netty_cpp/handler/reverse_proxy/http_reverse_proxy_handler.h"
#include "netty_cpp/handler/reverse_proxy/internal/upstream_call.h"

namespace netty::internal {

class ProxyExchange final : private UpstreamCall::Listener {
 public:
  // The references must outlive it. `onIdle` is called when it can take the next request.
  ProxyExchange(ChannelHandlerContext& ctx, HttpUpstreams& upstreams, const HttpReverseProxyConfig& config,
                std::function<void()> onIdle);

  // Once the connection is closing, it takes requests only to drop them.
  bool takesRequest() const { return phase_ == Phase::kIdle || phase_ == Phase::kClosing; }
  // False for a message that is none of its business.
  bool clientRead(Message& msg);
  void clientReadComplete() { call_.flush(); }
  void clientWritabilityChanged();
  void clientInputEnded();
  // Ends whichever side has taken too long. Gives the time until the next check, or nothing if nobody is waited for.
  std::optional<Duration> checkTime();
  // It ends for good, and closes the client's channel unless that is between two requests.
  void abandon();

 private:
  enum class Phase : uint8_t {
    kIdle,
    kAwaitingHead,
    kInInterim,  // Between the head of an interim response and its end.
    kInResponse,
    kAnswered,  // The response has ended before the request has.
    kTunnel,
    kClosing,
  };
  enum class Awaited : uint8_t { kNobody, kClient, kUpstream, kEither };

  void begin(HttpRequest& request);
  void requestContent(HttpContent& content);
  void responseHead(Message&& msg);
  void writeHeldHead();
  void responseEnd(Message&& msg);
  void openTunnel();
  void becomeIdle();
  void answer(const HttpResponseStatus& status, bool closes);
  void closeAfterWrites();
  void cutShort(bool sendsTheRest);
  void noteProgress();
  Awaited awaited() const;
  Backlog backlogOf(Awaited who) const;
  int64_t unsentBytes() const { return ctx_.channel().unsafe().pendingWrites().totalPendingWriteBytes(); }

  void responseRead(Message&& msg) override;
  void responseReadComplete() override;
  void callFailed(const Throwable& cause) override;
  void callAdvanced() override;

  ChannelHandlerContext& ctx_;
  const HttpReverseProxyConfig& config_;
  const Duration upstreamTimeout_;
  const std::function<void()> onIdle_;
  ClientOrigin origin_;
  ForwardedRequest request_;
  HopByHop responseHopByHop_;
  // A short response is written in one piece, so its head waits while the upstream's read goes on.
  Ref<HttpResponse> heldHead_;
  UpstreamCall call_;
  ReadPause pause_;
  std::chrono::steady_clock::time_point lastProgress_;
  std::optional<Backlog> backlog_;  // That of the side which is waited for, if it gave lastProgress_.
  Phase phase_ = Phase::kIdle;
  bool requestEnded_ = false;
  bool inputEnded_ = false;
  bool upstreamKeepsAlive_ = false;
  bool upstreamWantsBody_ = false;
  bool switches_ = false;
  bool endsWithClose_ = false;  // A response is under way whose end only the end of the connection marks.
};

}  // namespace netty::internal
