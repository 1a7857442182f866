#include "netty_cpp/handler/reverse_proxy/internal/upstream_call.h"

#include <utility>

#include "netty_cpp/handler/codec/codec_exceptions.h"
#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/transport/socket/duplex_channel.h"

namespace netty::internal {
namespace {

// The most of a body that is kept for another attempt.
constexpr int32_t kMaxReplayedBytes = 64 * 1024;
// The client waits once this much of its body is waiting for a connection.
constexpr int32_t kMaxBytesBeforeConnect = 16 * 1024;

}  // namespace

UpstreamCall::UpstreamCall(HttpUpstreams& upstreams, EventExecutor& loop, const ForwardedRequest& request,
                           Listener& listener)
    : upstreams_(upstreams), loop_(loop), pools_(upstreams.poolsOf(loop)), request_(request), listener_(listener) {}

void UpstreamCall::start() {
  turn_ = upstreams_.takeTurn();
  connectsLeft_ = pools_.size();
  hasWholeBody_ = true;
  avoidsIdle_ = isTunnel_ = false;
  flushFollows_ = request_.hasBody;
  attempt();
  flushFollows_ = false;
}

void UpstreamCall::attempt() {
  pool_ = pools_[turn_++ % pools_.size()].get();
  pool_->requests.add();
  state_ = State::kConnecting;
  Ref<Channel> idle = avoidsIdle_ ? nullptr : pool_->lendIdleNow();
  isReused_ = static_cast<bool>(idle);
  if (idle) return attach(std::move(idle));
  --connectsLeft_;
  listener_.callAdvanced();
  const Future<Ref<Channel>> result = pool_->connect();
  connecting_ = make<Connect>();
  connecting_->call = this;
  connecting_->result = result;
  result.addListener([connect = connecting_, pool = Ref(*pool_)](const Future<Ref<Channel>>& connected) {
    UpstreamCall* call = connect->call;
    if (call == nullptr) return connected.isSuccess() ? void(pool->release(*connected.get())) : void();
    call->connecting_ = nullptr;
    connected.isSuccess() ? call->attach(connected.get()) : call->failAttempt(connected.cause(), true);
  });
}

void UpstreamCall::attach(Ref<Channel> connection) {
  connection_ = std::move(connection);
  link_ = UpstreamLink::of(*connection_);
  if (!link_ || !connection_->isActive()) {
    return failAttempt(PrematureChannelClosureException("the upstream has closed"), true);
  }
  link_->setUser(this);
  link_->isSecuring() ? listener_.callAdvanced() : sendAll();
}

void UpstreamCall::sendAll() {
  state_ = State::kSent;
  if (request_.lacksHost) request_.head->headers().set(HttpHeaderNames::kHost, pool_->upstream().authority);
  const Ref<Channel> connection = connection_;  // The listener may end the call in the middle of a write.
  const Ref<LastHttpContent> end = end_;
  ByteBuf body = body_.isValid() ? body_.slice() : ByteBuf();
  forgetBodyUnlessReplayable();
  connection->write(request_.head, connection->voidPromise());
  if (body.isValid()) connection->write(std::move(body), connection->voidPromise());
  if (end) connection->write(end, connection->voidPromise());
  if (!flushFollows_) connection->flush();
  listener_.callAdvanced();
}

void UpstreamCall::forgetBodyUnlessReplayable() {
  if (request_.isIdempotent && state_ == State::kSent &&
      !(body_.isValid() && body_.isReadable(kMaxReplayedBytes + 1))) {
    return;
  }
  hasWholeBody_ = false;
  body_ = {};
  end_ = nullptr;
}

void UpstreamCall::sendContent(HttpContent& content) {
  if (state_ == State::kEnded) return;
  auto* last = content.as<LastHttpContent>();
  if (last != nullptr && !last->trailingHeaders().isEmpty()) {
    last->trailingHeaders() = request_.hopByHop.cleanTrailers(last->trailingHeaders());
  }
  if (hasWholeBody_) {
    if (content.content().isReadable()) {
      if (!body_.isValid()) body_ = ByteBufAllocator::defaultAllocator().buffer(content.content().readableBytes());
      body_.writeBytes(content.content().readableSpan());
    }
    if (last != nullptr) {
      end_ = LastHttpContent::emptyLastContent();
      end_->trailingHeaders() = last->trailingHeaders();
    }
  }
  if (!isConnected()) return;
  forgetBodyUnlessReplayable();
  connection_->write(content, connection_->voidPromise());
}

void UpstreamCall::sendBytes(Message&& bytes) {
  if (isConnected()) connection_->write(std::move(bytes), connection_->voidPromise());
}

void UpstreamCall::flush() {
  if (isConnected()) connection_->flush();
}

void UpstreamCall::endOutput() {
  if (!isConnected()) return;
  if (const Ref<SslHandler> tls = connection_->pipeline().get<SslHandler>()) return void(tls->closeOutbound());
  connection_->writeAndFlush(Unpooled::emptyBuffer()).addListener([](const ChannelFuture& sent) {
    auto* duplex = sent.channel().as<DuplexChannel>();
    duplex != nullptr ? duplex->shutdownOutput() : sent.channel().close();
  });
}

void UpstreamCall::setReading(bool reads) {
  if (reads) return pause_.release();
  if (connection_ && !pause_) pause_ = connection_->pauseReading();
}

bool UpstreamCall::takesMore() const {
  if (isConnected()) return connection_->isWritable();
  return !body_.isValid() || !body_.isReadable(kMaxBytesBeforeConnect);
}

void UpstreamCall::upstreamRead(Message&& msg) {
  if (const auto* object = msg.as<HttpObject>(); object != nullptr && object->decoderResult().isFailure()) {
    const Throwable cause = object->decoderResult().cause();
    return failAttempt(cause, cause.is<PrematureChannelClosureException>());
  }
  if (state_ == State::kConnecting)
    return failAttempt(CorruptedFrameException("an answer came before the request"), true);
  if (const auto* response = msg.as<HttpResponse>()) {
    if (!isForwardable(*response, request_)) {
      return failAttempt(
          CorruptedFrameException("its answer has a transfer coding or an upgrade that nobody asked for"), false);
    }
    // A server may say this as it gives up on an idle connection, just when the request is on its way.
    if (isReused_ && state_ == State::kSent && hasWholeBody_ &&
        response->status() == HttpResponseStatus::kRequestTimeout) {
      return failAttempt(PrematureChannelClosureException("the connection had timed out"), true);
    }
    isTunnel_ = response->status() == HttpResponseStatus::kSwitchingProtocols;
    state_ = State::kAnswered;
    forgetBodyUnlessReplayable();
  }
  listener_.responseRead(std::move(msg));
}

// An upstream that has the request may be working on it, so another is tried only if the request has not gone.
void UpstreamCall::timeOut() {
  failAttempt(TimeoutException(isConnected() ? "the upstream took too long" : "connecting took too long"),
              !isConnected());
}

// Each upstream gets at most one new connection for a request. If one idle connection was stale, the others may be too,
// so the next attempts use none.
void UpstreamCall::failAttempt(const Throwable& cause, bool mayRepeat) {
  const bool repeats = mayRepeat && hasWholeBody_ && connectsLeft_ > 0;
  if (!isTunnel_ && !(repeats && isReused_)) pool_->noteFailure(cause, loop_.now());
  if (!repeats) {
    finish(Connection::kClose);
    return listener_.callFailed(cause);
  }
  avoidsIdle_ |= isReused_;
  letGo(Connection::kClose);
  attempt();
}

void UpstreamCall::finish(Connection fate) {
  state_ = State::kEnded;
  body_ = {};
  end_ = nullptr;
  letGo(fate);
}

void UpstreamCall::letGo(Connection fate) {
  pause_.release();
  if (const Ref<Connect> connect = std::move(connecting_)) {
    connect->call = nullptr;
    std::exchange(connect->result, {}).cancel();
  }
  if (link_) std::exchange(link_, nullptr)->setUser(nullptr);
  const Ref<Channel> connection = std::move(connection_);
  if (!connection) return;
  if (fate == Connection::kReuse && request_.hasBody) connection->flush();
  if (fate == Connection::kCloseAfterFlush) {
    // The pool must not see the connection before it is on its way to close, or the pool would lend it.
    connection->writeAndFlush(Unpooled::emptyBuffer());
    connection->unsafe().closeAfterFlush(upstreams_.timeout());
    connection->closeFuture().addListener(
        [pool = Ref(*pool_)](const ChannelFuture& closed) { pool->release(closed.channel()); });
    return;
  }
  if (fate == Connection::kClose || connection->unsafe().isOutputClosed()) connection->close();
  pool_->takeBackNow(*connection);
}

}  // namespace netty::internal
