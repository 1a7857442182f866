// MultiplexedChannel, the Http2StreamChannel that an Http2MultiplexHandler makes. All but Channel's own members are for
// the loop.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>

#include "netty_cpp/handler/codec/http2/http2_frames.h"
#include "netty_cpp/handler/codec/http2/http2_stream_channel.h"
#include "netty_cpp/transport/abstract_channel.h"
#include "netty_cpp/util/internal/pooled_containers.h"

namespace netty::internal {

class Http2Children;

class MultiplexedChannel final : public AbstractChannel, public Http2StreamChannel {
 public:
  // `connection` is the context of the Http2MultiplexHandler, which owns `table`.
  MultiplexedChannel(ChannelHandlerContext& connection, Http2Children& table, Ref<Http2FrameStream> stream,
                     bool isServer);

  Http2FrameStream& stream() const override { return *stream_; }
  ChannelConfig& config() override { return config_; }
  bool isOpen() const override { return open_; }
  bool isActive() const override { return open_; }
  SocketAddress localAddress() const override { return connection_->channel().localAddress(); }
  SocketAddress remoteAddress() const override { return connection_->channel().remoteAddress(); }

  void leaveTable() { table_ = nullptr; }

  // The handler calls frameArrived() for each frame of a read of the connection, and then connectionReadComplete()
  // once. frameArrived() returns true for the first frame of a read.
  bool frameArrived(Ref<Http2StreamFrame> frame);
  void connectionReadComplete();
  // This comes before streamClosed(). The input that came before the reset can still be read.
  void peerReset(Http2Error error) { ending_ = error == Http2Error::kNoError ? Ending::kQuietReset : Ending::kReset; }
  // Tells the handlers and closes the channel, which resets the stream with `error` if the stream is still open.
  void streamFailed(const Throwable& cause, Http2Error error);
  // Tells the handlers once, unless they have all that they wait for.
  void connectionFailed(const Throwable& cause);
  void streamClosed();
  // Whether the stream has been opened, and has not closed.
  bool hasLiveStream() const { return !streamClosed_ && stream_->id() > 0 && isOpen(); }
  bool wasResetByPeer() const { return ending_ != Ending::kNormal; }
  // Whether the stream has ended, and the channel is open only because its handlers have not taken all of its input.
  bool awaitsReader() const {
    return streamClosed_ && isOpen() && (!unread_.empty() || (inputStands_ && isReadPaused()));
  }
  // After streamClosed(): closes the channel. If its input is whole and still of use, the channel first delivers what
  // is unread, whatever autoRead and pauses say.
  void stopAwaitingReader();

 private:
  enum class Ending : uint8_t { kNormal, kQuietReset, kReset };

  class SentListener;
  // A write that has been handed to the connection.
  struct InFlight {
    SentListener* listener;  // Null once the write is done.
    Throwable failure = {};
  };

  bool isCompatible(EventLoop& loop) const override { return &loop == &connection_->channel().eventLoop(); }
  void doBind(const SocketAddress& localAddress) override;
  void doClose() override;
  void doShutdownOutput() override {}
  void doBeginRead() override;
  bool doClearReadPending() override { return std::exchange(readPending_, false); }
  void filterOutboundMessage(Message& msg) override;
  Throwable doWrite(ChannelOutboundBuffer& in) override;
  void doFinishWrites() override;
  void onUnhandledInboundException(const Throwable& cause) override;

  void deliver();
  void keepLastArrival();
  void passWrites(ChannelOutboundBuffer& in, size_t maxInFlight);
  void pass(Message& msg);
  InFlight takeFirstInFlight();
  void completeWrites();
  void writeFailed(const Throwable& cause);
  void closeIfDone();
  void closeWithError(Http2Error error);

  const Ref<ChannelHandlerContext> connection_;
  Http2Children* table_;  // Null once the table no longer has the channel.
  const Ref<Http2FrameStream> stream_;
  ChannelConfig config_{*this};
  PooledQueue<Ref<Http2StreamFrame>> unread_;
  // One for each of the flushed messages at the front of the outbound buffer, which stay there until they are sent.
  PooledQueue<InFlight> inFlight_;
  size_t writesTaken_ = 0;  // How many writes have left inFlight_.
  Throwable connectionFailure_;
  std::optional<Http2Error> closeError_;
  size_t writesToReset_ = 0;  // How many of those in flight lead up to a reset, which is included.
  int32_t strayWrites_ = 0;
  Ending ending_ = Ending::kNormal;
  std::atomic<bool> open_ = true;
  const bool isServer_;
  bool readPending_ = false;
  bool inConnectionRead_ = false;
  bool delivering_ = false;
  bool owesReadComplete_ = false;
  bool passing_ = false;
  bool holdsWritesBack_ = false;
  bool gotEnd_ = false;
  bool passedEnd_ = false;
  bool writeFailed_ = false;
  bool streamClosed_ = false;
  bool inputStands_ = false;  // The stream has closed, and its input is whole and still of use.
  bool impatient_ = false;
};

}  // namespace netty::internal
