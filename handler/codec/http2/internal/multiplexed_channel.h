// MultiplexedChannel, the Http2StreamChannel that an Http2MultiplexHandler makes. All but Channel's own members are for
// the loop.
#pragma once

#include <cstdint>
#include <optional>

#include "netty_cpp/handler/codec/http2/http2_frames.h"
#include "netty_cpp/handler/codec/http2/http2_stream_channel.h"
#include "netty_cpp/handler/codec/internal/stream_channel.h"
#include "netty_cpp/util/internal/pooled_containers.h"

namespace netty::internal {

class Http2Children;

class MultiplexedChannel final : public StreamChannel, public Http2StreamChannel {
 public:
  // `connection` is the context of the Http2MultiplexHandler, which owns `table`.
  MultiplexedChannel(ChannelHandlerContext& connection, Http2Children& table, Ref<Http2FrameStream> stream,
                     bool isServer);

  Http2FrameStream& stream() const override { return *stream_; }
  ChannelConfig& config() override { return config_; }

  void leaveTable() { table_ = nullptr; }

  // The handler calls frameArrived() for each frame of a read of the connection, and then connectionReadComplete()
  // once. frameArrived() returns true for the first frame of a read.
  bool frameArrived(Ref<Http2StreamFrame> frame);
  // This comes before streamClosed(). The input that came before the reset can still be read.
  void peerReset(Http2Error error) { ending_ = error == Http2Error::kNoError ? Ending::kQuietReset : Ending::kReset; }
  // Tells the handlers and closes the channel, which resets the stream with `error` if the stream is still open.
  void streamFailed(const Throwable& cause, Http2Error error);
  void streamClosed();
  // Whether the stream has been opened, and has not closed.
  bool hasLiveStream() const { return !hasStreamEnded() && stream_->id() > 0 && isOpen(); }
  bool wasResetByPeer() const { return ending_ != Ending::kNormal; }

 private:
  enum class Ending : uint8_t { kNormal, kQuietReset, kReset };

  class SentListener;
  // A write that has been handed to the connection.
  struct InFlight {
    SentListener* listener;  // Null once the write is done.
    Throwable failure = {};
  };

  bool hasUnread() const override { return !unread_.empty(); }
  Message takeUnread() override;
  void dropUnread() override { unread_.clear(); }
  void afterDelivery() override;
  bool isSending() const override { return !inFlight_.empty() || passing_; }
  bool needsNoConnection() const override { return gotEnd_ && !isServer_; }
  void closeStream() override;

  void doShutdownOutput() override {}
  void filterOutboundMessage(Message& msg) override;
  Throwable doWrite(ChannelOutboundBuffer& in) override;
  void doFinishWrites() override;
  void onUnhandledInboundException(const Throwable& cause) override;

  void keepLastArrival();
  void passWrites(ChannelOutboundBuffer& in, size_t maxInFlight);
  void pass(Message& msg);
  InFlight takeFirstInFlight();
  void completeWrites();
  void writeFailed(const Throwable& cause);
  void closeWithError(Http2Error error);

  const Ref<ChannelHandlerContext> connection_;
  Http2Children* table_;  // Null once the table no longer has the channel.
  const Ref<Http2FrameStream> stream_;
  ChannelConfig config_{*this};
  PooledQueue<Ref<Http2StreamFrame>> unread_;
  // One for each of the flushed messages at the front of the outbound buffer, which stay there until they are sent.
  PooledQueue<InFlight> inFlight_;
  size_t writesTaken_ = 0;  // How many writes have left inFlight_.
  std::optional<Http2Error> closeError_;
  size_t writesToReset_ = 0;  // How many of those in flight lead up to a reset, which is included.
  int32_t strayWrites_ = 0;
  int32_t consumed_ = 0;  // The data of the present round of delivering.
  Ending ending_ = Ending::kNormal;
  const bool isServer_;
  bool passing_ = false;
  bool holdsWritesBack_ = false;
  bool gotEnd_ = false;
  bool passedEnd_ = false;
  bool writeFailed_ = false;
};

}  // namespace netty::internal
