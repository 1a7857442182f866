#include "netty_cpp/handler/codec/http3/internal/http3_session.h"

#include <algorithm>
#include <vector>

#include "netty_cpp/handler/codec/http2/internal/http2_options.h"
#include "netty_cpp/handler/codec/http3/internal/http3_request_codec.h"
#include "netty_cpp/handler/codec/http3/internal/http3_unidirectional.h"
#include "netty_cpp/transport/internal/channel_timer.h"
#include "netty_cpp/util/format.h"

namespace netty::internal {
namespace {

Ref<Http3SettingsFrame> completeSettings(const Http3SettingsFrame* given) {
  using Settings = Http3SettingsFrame;
  auto settings = make<Settings>();
  settings->put(Settings::kHttp3SettingsMaxFieldSectionSize, Http3MessageRules().maxFieldSectionSize);
  if (given == nullptr) return settings;
  for (const auto& [key, value] : *given) {
    // Without these two, the peer uses no dynamic table.
    if (key != Settings::kHttp3SettingsQpackMaxTableCapacity && key != Settings::kHttp3SettingsQpackBlockedStreams) {
      settings->put(key, value);
    }
  }
  constexpr int64_t kLargestLimit = 16 << 20;
  if (settings->get(Settings::kHttp3SettingsMaxFieldSectionSize) > kLargestLimit) {
    throw IllegalArgumentException("the limit on a field section's size may be 16 MiB at most");
  }
  return settings;
}

}  // namespace

AttributeKey<QuicStreamChannel> http3ControlStreamKey() {
  static const auto key = AttributeKey<QuicStreamChannel>::valueOf("netty.Http3ControlStream");
  return key;
}

Http3Session::Http3Session(bool isServer, const Http3SettingsFrame* settings)
    : settings_(completeSettings(settings)),
      rules_{isServer, settings_->get(Http3SettingsFrame::kHttp3SettingsEnableConnectProtocol) == 1,
             settings_->getOrDefault(Http3SettingsFrame::kHttp3SettingsMaxFieldSectionSize, 0)} {}

void Http3Session::attach(QuicChannel& connection) {
  connection_ = connection;
  connection.setNoErrorCode(codeOf(Http3ErrorCode::kH3NoError));
}

void Http3Session::start() {
  if (!isActive() || std::exchange(isStarted_, true)) return;
  idleSince_ = now();
  if (isServer() && !isDraining_) checkIdleness();
  connection_->createStream(QuicStreamType::kUnidirectional, make<Http3ControlEncoder>(*this))
      .addListener([this, self = Ref(*this)](const Future<Ref<QuicStreamChannel>>& opened) {
        if (!isActive()) return;
        if (!opened.isSuccess()) {
          return fail(
              {Http3ErrorCode::kH3StreamCreationError, fmt::format("no control stream: {}", opened.cause().what())});
        }
        control_ = opened.get();
        connection_->attr(http3ControlStreamKey()).set(control_);
        control_->updatePriority({.urgency = 0});
        Ref(control_)->writeAndFlush(settings_);
        if (std::exchange(isDraining_, false)) drain();
      });
}

void Http3Session::detach() {
  if (timer_) std::exchange(timer_, {}).cancel();
  if (const Ref<QuicChannel> connection = std::exchange(connection_, nullptr); std::exchange(control_, nullptr)) {
    connection->attr(http3ControlStreamKey()).set(nullptr);
  }
}

// The close comes first, since a handler that hears of the error would close without its code.
void Http3Session::fail(const Http3Exception& error) {
  if (!isActive()) return;
  const Ref<QuicChannel> connection = connection_;
  connection->close(true, codeOf(error.errorCode()), Unpooled::copiedBuffer(error.what()));
  connection->pipeline().fireExceptionCaught(error);
}

bool Http3Session::claim(Http3StreamType type) {
  const auto bit = static_cast<uint8_t>(1U << static_cast<uint8_t>(type));
  return (std::exchange(claimedTypes_, claimedTypes_ | bit) & bit) == 0;
}

void Http3Session::criticalStreamEnded() {
  fail({Http3ErrorCode::kH3ClosedCriticalStream, "a control stream, or one of QPACK's, has ended"});
}

void Http3Session::peerSettingsCame(const Http3SettingsFrame& settings) {
  peerMaxFieldSectionSize_ = settings.getOrDefault(Http3SettingsFrame::kHttp3SettingsMaxFieldSectionSize, INT64_MAX);
}

void Http3Session::goAwayCame(int64_t id) {
  gotGoAway_ = true;
  if (isServer()) return;
  std::vector<Ref<Http3RequestCodec>> rejected;
  for (const auto& [streamId, request] : requests_) {
    if (streamId >= id) rejected.emplace_back(*request);
  }
  for (const Ref<Http3RequestCodec>& request : rejected) request->rejectedByGoAway();
}

void Http3Session::noteGoAwaySent(int64_t id) {
  if (id < 0 || id > sentGoAwayId_ || id >= int64_t{1} << 62 || (isServer() && id % 4 != 0)) {
    throw Http3Exception(Http3ErrorCode::kH3IdError,
                         "the id of a GOAWAY must not rise, and a server's must be a request's");
  }
  sentGoAwayId_ = id;
}

void Http3Session::sendGoAway(int64_t id) {
  if (control_ && id < sentGoAwayId_) Ref(control_)->writeAndFlush(make<Http3GoAwayFrame>(id));
}

bool Http3Session::accept(int64_t streamId) {
  if (streamId >= sentGoAwayId_) return false;
  nextRequestId_ = std::max(nextRequestId_, streamId + 4);
  return true;
}

// The first GOAWAY rejects nothing, so requests that are on their way are still served. The second follows when those
// have had time to come.
void Http3Session::drain() {
  using namespace std::chrono_literals;
  if (std::exchange(isDraining_, true) || !control_) return;
  if (!isServer()) return stopAccepting();
  sendGoAway((int64_t{1} << 62) - 4);
  if (!isActive()) return;
  connection_->collectPathStats().addListener([self = Ref(*this)](const Future<QuicConnectionPathStats>& path) {
    self->setTimer(std::clamp<Duration>(3 * path.get().rtt, 100ms, 2s), &Http3Session::stopAccepting);
  });
}

void Http3Session::stopAccepting() {
  sendGoAway(nextRequestId_);
  closesWhenIdle_ = true;
  closeIfDrained();
}

void Http3Session::closeIfDrained() {
  if (closesWhenIdle_ && requests_.empty() && isActive()) Ref(connection_)->close();
}

void Http3Session::removeRequest(int64_t id, bool wasBusy) {
  requests_.erase(id);
  if (wasBusy && --busyRequests_ == 0 && connection_) idleSince_ = now();
  closeIfDrained();
}

// QUIC's own timeout does not end a client that sends only pings, or never finishes its headers.
void Http3Session::checkIdleness() {
  if (idleTimeout_ == Duration()) return;
  const Duration idle = busyRequests_ > 0 ? Duration() : Duration(now() - idleSince_);
  if (idle < idleTimeout_) return setTimer(idleTimeout_ - idle, &Http3Session::checkIdleness);
  sendGoAway(nextRequestId_);
  if (isActive()) Ref(connection_)->close();
}

void Http3Session::setTimer(Duration delay, void (Http3Session::*action)()) {
  if (timer_) std::exchange(timer_, {}).cancel();
  if (!isActive() || connection_->eventLoop().isShuttingDown()) return;
  timer_ = scheduleFor(*connection_, [self = Ref(*this), action] { (self.get()->*action)(); }, delay);
}

// A reset frees its stream at once, while the work that it has started may go on. The limit is that of HTTP/2.
void Http3Session::noteReset() {
  if (!isServer() || !isActive()) return;
  static const Http2Options defaults;
  if (resets_.count(now(), defaults.resetWindow) <= defaults.maxResets) return;
  fail({Http3ErrorCode::kH3ExcessiveLoad,
        fmt::format("over {} streams were reset in a short time", defaults.maxResets)});
}

}  // namespace netty::internal
