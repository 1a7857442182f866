// Http3Session, what the streams of one HTTP/3 connection share: its settings, its control stream, and the count of its
// requests, by which it ends when it has drained or been idle. The connection's handler and each stream's codec hold
// it. All but isGoAwayReceived() is for the loop.
#pragma once

#include <atomic>
#include <chrono>

#include "absl/container/flat_hash_map.h"
#include "netty_cpp/concurrent/scheduled_future.h"
#include "netty_cpp/handler/codec/http2/internal/window_counter.h"
#include "netty_cpp/handler/codec/http3/http3_exception.h"
#include "netty_cpp/handler/codec/http3/internal/http3_readers.h"
#include "netty_cpp/handler/codec/quic/quic_channel.h"

namespace netty::internal {

class Http3RequestCodec;

class Http3Session final : public ReferenceCounted {
 public:
  // The settings may be null. Throws IllegalArgumentException for those that we cannot honour.
  Http3Session(bool isServer, const Http3SettingsFrame* settings);

  // For the connection's handler. Between attach() and detach(), the session keeps the connection alive.
  void attach(QuicChannel& connection);
  void start();
  void detach();
  void drain();
  void setIdleTimeout(Duration timeout) { idleTimeout_ = timeout; }
  // Gives whether a server takes the request.
  bool accept(int64_t streamId);
  bool isGoAwayReceived() const { return gotGoAway_; }

  bool isServer() const { return rules_.isServer; }
  const Http3MessageRules& rules() const { return rules_; }
  Http3Qpack& qpack() { return qpack_; }
  // Closes the connection with the error, and tells its handlers.
  void fail(const Http3Exception& error);

  // For the unidirectional streams. The first gives false for the second stream of a type.
  bool claim(Http3StreamType type);
  void peerSettingsCame(const Http3SettingsFrame& settings);
  void goAwayCame(int64_t id);
  // Throws Http3Exception for an id that may not be sent.
  void noteGoAwaySent(int64_t id);
  void criticalStreamEnded();

  // For the request streams. One is busy from its head until it has ended.
  void addRequest(int64_t id, Http3RequestCodec& request) { requests_[id] = &request; }
  void noteBusy() { ++busyRequests_; }
  void removeRequest(int64_t id, bool wasBusy);
  void noteReset();
  bool allowsNewRequest() const { return !gotGoAway_ && !isDraining_; }
  int64_t peerMaxFieldSectionSize() const { return peerMaxFieldSectionSize_; }

 private:
  using TimePoint = std::chrono::steady_clock::time_point;

  bool isActive() const { return connection_ && connection_->isActive(); }
  TimePoint now() const { return connection_->eventLoop().now(); }
  void sendGoAway(int64_t id);
  void stopAccepting();
  void closeIfDrained();
  void checkIdleness();
  void setTimer(Duration delay, void (Http3Session::*action)());

  const Ref<Http3SettingsFrame> settings_;
  Http3MessageRules rules_;
  Http3Qpack qpack_;
  Ref<QuicChannel> connection_;
  Ref<QuicStreamChannel> control_;
  absl::flat_hash_map<int64_t, Http3RequestCodec*> requests_;
  ScheduledFuture timer_;  // For idleness, and then for the drain.
  Duration idleTimeout_ = std::chrono::seconds(75);
  TimePoint idleSince_;
  WindowCounter resets_;
  int64_t peerMaxFieldSectionSize_ = INT64_MAX;
  int64_t nextRequestId_ = 0;
  int64_t sentGoAwayId_ = INT64_MAX;
  int32_t busyRequests_ = 0;
  uint8_t claimedTypes_ = 0;  // A bit for each Http3StreamType.
  std::atomic<bool> gotGoAway_ = false;
  bool isStarted_ = false;
  bool isDraining_ = false;
  bool closesWhenIdle_ = false;
};

// The attribute of a connection that has its control stream.
AttributeKey<QuicStreamChannel> http3ControlStreamKey();

}  // namespace netty::internal
