// QuicStreamChild, the QuicStreamChannel of a QuicStream. The stream keeps the channel alive until the channel closes.
// All but QuicStreamChannel's own members are for the loop.
#pragma once

#include <atomic>

#include "netty_cpp/handler/codec/internal/stream_channel.h"
#include "netty_cpp/handler/codec/quic/internal/quic_connection.h"

namespace netty::internal {

class QuicStreamChild final : public StreamChannel, public QuicStreamChannel {
 public:
  QuicStreamChild(QuicChannel& parent, QuicConnection& connection, QuicStream& stream);

  QuicStreamChannelConfig& config() override { return config_; }
  QuicChannel& connection() const override { return parent_; }
  int64_t streamId() const override { return stream_->id; }
  bool isLocalCreated() const override { return isLocal_; }
  bool isInputShutdown() const override { return inputEnded_ || !isOpen(); }
  bool isOutputShutdown() const override { return outputEnded_ || !isOpen(); }
  bool isStoppedByPeer() const override { return stoppedByPeer_; }
  ChannelFuture shutdownOutput() override;
  ChannelFuture shutdownOutput(int64_t error) override;
  ChannelFuture shutdownInput(int64_t error) override;
  QuicStreamPriority priority() const override { return priority_; }
  ChannelFuture updatePriority(QuicStreamPriority priority) override;

  // The stream has input, room for output, or word that the peer has given up a direction.
  void takeNews();
  // The channel closes, and the peer hears nothing of the stream itself.
  void connectionClosed();

 private:
  bool hasUnread() const override { return !inputEnded_ && (!stream_->input.empty() || stream_->gotFin); }
  Message takeUnread() override;
  void dropUnread() override;
  void afterDelivery() override;
  bool isSending() const override { return false; }
  bool needsNoConnection() const override { return stream_->gotFin && (isLocal_ || outputEnded_); }
  void closeStream() override;

  void doShutdownOutput() override;
  void filterOutboundMessage(Message& msg) override;
  Throwable doWrite(ChannelOutboundBuffer& in) override;
  void onUnhandledInboundException(const Throwable& cause) override;

  QuicStreams& streams() const { return connection_->session().streams(); }
  template <class Step>
  ChannelFuture runOnLoop(Step step);
  void endIfBothHave();
  // Whether something has been written that the stream has not taken.
  bool lacksBytes();

  QuicChannel& parent_;  // The base keeps it alive.
  const Ref<QuicConnection> connection_;
  const Ref<QuicStream> stream_;
  QuicStreamChannelConfig config_{*this};
  std::atomic<QuicStreamPriority> priority_;
  const bool isLocal_;
  std::atomic<bool> inputEnded_;
  std::atomic<bool> outputEnded_;
  std::atomic<bool> stoppedByPeer_ = false;
  bool owesInputShutdown_ = false;
  bool isCutOff_ = false;
};

}  // namespace netty::internal
