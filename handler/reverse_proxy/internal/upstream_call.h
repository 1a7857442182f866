// UpstreamCall gets one request to an upstream. It finds a connection, holds the body until there is one, and tries
// again elsewhere for as long as that is safe. It is used for one request after another, on the client's loop. Any call
// may call its Listener, and the Listener may call it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "netty_cpp/handler/codec/http/last_http_content.h"
#include "netty_cpp/handler/reverse_proxy/internal/backlog.h"
#include "netty_cpp/handler/reverse_proxy/internal/forwarded_heads.h"
#include "netty_cpp/handler/reverse_proxy/internal/upstream_pool.h"

namespace netty::internal {

class UpstreamCall final : private UpstreamUser {
 public:
  class Listener {
   public:
    // A head that can be forwarded, a piece of a body or, after a 101, bytes.
    virtual void responseRead(Message&& msg) = 0;
    virtual void responseReadComplete() = 0;
    // The call has ended, and will not be tried again. After a 101 this is how the tunnel ends.
    virtual void callFailed(const Throwable& cause) = 0;
    // An attempt has begun or has connected, or takesMore() may have changed.
    virtual void callAdvanced() = 0;

   protected:
    ~Listener() = default;
  };

  // The upstreams, the request and the listener must outlive the call.
  UpstreamCall(HttpUpstreams& upstreams, EventExecutor& loop, const ForwardedRequest& request, Listener& listener);
  UpstreamCall(const UpstreamCall&) = delete;
  ~UpstreamCall() { finish(Connection::kClose); }

  // Forwards what `request` now holds.
  void start();
  // These do nothing once the call has ended.
  void sendContent(HttpContent& content);
  void sendBytes(Message&& bytes);
  void flush();
  // For a tunnel, whose upstream may still answer.
  void endOutput();
  void setReading(bool reads);
  // The upstream has taken too long.
  void timeOut();

  bool isConnected() const { return state_ == State::kSent || state_ == State::kAnswered; }
  // False while the client should wait before it sends more.
  bool takesMore() const;
  Backlog backlog() const { return isConnected() ? Backlog::of(*connection_) : Backlog(); }

  enum class Connection : uint8_t { kReuse, kClose, kCloseAfterFlush };
  void finish(Connection fate);

 private:
  enum class State : uint8_t { kEnded, kConnecting, kSent, kAnswered };

  // How a connect that completes finds the call, unless the call has stopped waiting for it.
  struct Connect : ReferenceCounted {
    UpstreamCall* call = nullptr;
    Future<Ref<Channel>> result;
  };

  void attempt();
  void attach(Ref<Channel> connection);
  void sendAll();
  void forgetBodyUnlessReplayable();
  void letGo(Connection fate);
  void failAttempt(const Throwable& cause, bool mayRepeat);

  void upstreamSecured() override { sendAll(); }
  void upstreamRead(Message&& msg) override;
  void upstreamReadComplete() override { listener_.responseReadComplete(); }
  void upstreamWritabilityChanged() override { listener_.callAdvanced(); }
  void upstreamEnded(const Throwable& cause) override { failAttempt(cause, true); }

  HttpUpstreams& upstreams_;
  EventExecutor& loop_;
  const std::vector<Ref<UpstreamPool>>& pools_;
  const ForwardedRequest& request_;
  Listener& listener_;

  UpstreamPool* pool_ = nullptr;
  Ref<Connect> connecting_;
  Ref<Channel> connection_;
  Ref<UpstreamLink> link_;
  ReadPause pause_;
  // The body so far, until it has been sent and cannot be sent again. It is a copy, because small slices would each
  // keep a whole read buffer alive.
  ByteBuf body_;
  Ref<LastHttpContent> end_;
  size_t turn_ = 0;
  size_t connectsLeft_ = 0;
  State state_ = State::kEnded;
  bool hasWholeBody_ = false;  // Whether body_ and end_ have all that has come.
  bool flushFollows_ = false;  // The client's read is still under way, and ends with a flush().
  bool isReused_ = false;
  bool avoidsIdle_ = false;
  bool isTunnel_ = false;
};

}  // namespace netty::internal
