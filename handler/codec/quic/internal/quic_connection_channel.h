// QuicConnectionChannel, the QuicChannel of a QuicConnection. It turns the session's news into events and stream
// channels. All but QuicChannel's own members are for the loop.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <optional>

#include "netty_cpp/handler/codec/quic/internal/quic_child_settings.h"
#include "netty_cpp/handler/codec/quic/internal/quic_connection.h"
#include "netty_cpp/transport/abstract_channel.h"
#include "netty_cpp/util/internal/mutex.h"

namespace netty::internal {

class QuicConnectionChannel final : public AbstractChannel, public QuicChannel {
 public:
  QuicConnectionChannel(Channel& datagramChannel, std::shared_ptr<const QuicChildSettings> children);
  ~QuicConnectionChannel() override;

  ChannelConfig& config() override { return config_; }
  bool isOpen() const override { return open_; }
  bool isActive() const override { return open_ && established_; }
  int64_t peerAllowedStreams(QuicStreamType type) const override {
    return open_ ? allowedStreams_[size_t(type)].load() : 0;
  }
  using QuicChannel::close;
  ChannelFuture close(bool applicationClose, int64_t error, const ByteBuf& reason) override;
  void setNoErrorCode(int64_t code) override { noErrorCode_ = checkVarint(code, "an error code"); }
  bool isTimedOut() const override { return timedOut_; }
  const SSLEngine* sslEngine() const override { return established_ ? engine_.get() : nullptr; }
  std::optional<QuicTransportParameters> peerTransportParameters() const override;
  Future<QuicConnectionStats> collectStats() override;
  Future<QuicConnectionPathStats> collectPathStats() override;

  // Gives a channel that is not registered yet.
  Ref<QuicStreamChannel> openStream(QuicStreamType type);

  // For the codec and the connection.
  void adopt(QuicConnection& connection);
  void takeNews();
  // Whether writes wait, for which the session has room again.
  bool canWriteDatagrams() const { return awaitsDatagramRoom_ && connection_->session().hasRoomForDatagram(); }
  void drainWithStreams();
  void connectionEnded(const QuicEnding& ending);

 private:
  class Config final : public ChannelConfig {
   public:
    using ChannelConfig::ChannelConfig;
    bool setOptionValue(std::string_view name, const Message& value) override;
    Message getOptionValue(std::string_view name) const override;

   private:
    mutable Mutex qlogMutex_;
    std::optional<QLogConfiguration> qlog_ ABSL_GUARDED_BY(qlogMutex_);
  };

  bool isCompatible(EventLoop& loop) const override { return &loop == &parent()->eventLoop(); }
  void doBind(const SocketAddress& localAddress) override;
  bool doConnect(const SocketAddress& remoteAddress, const SocketAddress& localAddress) override;
  bool doResetConnect() override;
  void doClose() override;
  void doBeginRead() override;
  bool doClearReadPending() override { return std::exchange(readPending_, false); }
  void filterOutboundMessage(Message& msg) override;
  Throwable doWrite(ChannelOutboundBuffer& in) override;
  void onUnhandledInboundMessage(Message msg) override;
  void onUnhandledInboundException(const Throwable& cause) override;

  void activate();
  void countAllowedStreams();
  void takeStreamNews();
  void deliverDatagrams();
  void failStreams(const Throwable& cause);
  void failHandshake(const QuicEnding& ending);
  bool isNoError(bool isOfApplication, int64_t error) const;
  template <class T>
  Future<T> collect(T (QuicSession::*read)() const);

  const std::shared_ptr<const QuicChildSettings> children_;
  Config config_{*this};
  Ref<QuicConnection> connection_;  // It stays after the close, for the statistics.
  // These two are set once, before established_.
  std::shared_ptr<const SSLEngine> engine_;
  QuicTransportParameters peerParameters_{};
  std::optional<QuicFarewell> farewell_;  // What close() was given.
  std::array<std::atomic<int64_t>, 2> allowedStreams_{};
  std::atomic<int64_t> noErrorCode_ = -1;
  std::atomic<bool> open_ = true;
  std::atomic<bool> established_ = false;
  std::atomic<bool> timedOut_ = false;
  bool isConnecting_ = false;
  bool readPending_ = false;
  bool isDelivering_ = false;
  bool awaitsDatagramRoom_ = false;
};

}  // namespace netty::internal
