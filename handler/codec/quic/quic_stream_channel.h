// QuicStreamChannel, one stream of a QuicChannel, which is its parent(). It shares the parent's loop. See Channel for
// ownership; any thread may call anything.
//
// It reads ByteBufs, and writes ByteBufs and QuicStreamFrames. The peer may send one window past what has been read, so
// autoRead and ReadPause are its backpressure. A write succeeds once the peer's windows allow it and the connection
// has taken a copy, as a socket's kernel does; until then it counts against the water marks.
//
// The peer's FIN comes as a ChannelInputShutdownEvent, and its reset as a QuicStreamResetException. If the peer asks us
// to stop sending, the output shuts down and writes fail. The channel closes when both directions have ended and all
// input has been read. close() ends the output with FIN, but resets it if writes are still queued, so that a cut stream
// never looks whole. The channel does not outlast its connection: input that has its FIN by then is still delivered,
// whatever autoRead says.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <utility>

#include "netty_cpp/buffer/byte_buf_holder.h"
#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/handler/codec/quic/quic_channel_option.h"
#include "netty_cpp/handler/codec/quic/quic_exceptions.h"
#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/channel_shutdown_events.h"

namespace netty {

class QuicChannel;

enum class QuicStreamType : uint8_t { kUnidirectional, kBidirectional };

// Streams of a lower urgency send first. Among those of one urgency, the incremental ones take turns.
struct QuicStreamPriority {
  uint8_t urgency = 127;
  bool incremental = true;
};

// Bytes of a stream, and whether they are its last.
class QuicStreamFrame final : public DefaultByteBufHolder {
 public:
  QuicStreamFrame(ByteBuf content, bool fin) : DefaultByteBufHolder(std::move(content)), fin_(fin) {}
  static Ref<QuicStreamFrame> emptyFin() { return make<QuicStreamFrame>(Unpooled::emptyBuffer(), true); }

  bool hasFin() const { return fin_; }
  Ref<ByteBufHolder> replace(ByteBuf content) const override { return make<QuicStreamFrame>(std::move(content), fin_); }

 private:
  const bool fin_;
};

using DefaultQuicStreamFrame = QuicStreamFrame;

class QuicStreamChannelConfig final : public ChannelConfig {
 public:
  using ChannelConfig::ChannelConfig;

  bool setOptionValue(std::string_view name, const Message& value) override;
  Message getOptionValue(std::string_view name) const override;

  // On by default. If off, the peer's FIN closes the channel, once its flushed writes have been taken.
  bool isAllowHalfClosure() const { return allowHalfClosure_; }
  QuicStreamChannelConfig& setAllowHalfClosure(bool allow);
  bool isReadFrames() const { return readFrames_; }
  QuicStreamChannelConfig& setReadFrames(bool readFrames);
  // With a code, closing the channel before its FIN has been written always resets the stream, with that code.
  std::optional<int64_t> getCloseErrorCode() const;
  QuicStreamChannelConfig& setCloseErrorCode(int64_t error);

 private:
  std::atomic<int64_t> closeErrorCode_ = -1;
  std::atomic<bool> allowHalfClosure_ = true;
  std::atomic<bool> readFrames_ = false;
};

class QuicStreamChannel : public virtual Channel {
 public:
  // A listener that calls shutdownOutput().
  static void kShutdownOutput(const ChannelFuture& future);

  QuicStreamChannelConfig& config() override = 0;
  // The parent.
  virtual QuicChannel& connection() const = 0;
  virtual int64_t streamId() const = 0;
  QuicStreamType type() const {
    return (streamId() & 2) != 0 ? QuicStreamType::kUnidirectional : QuicStreamType::kBidirectional;
  }
  virtual bool isLocalCreated() const = 0;

  // A direction that the stream does not have counts as shut down.
  virtual bool isInputShutdown() const = 0;
  virtual bool isOutputShutdown() const = 0;
  bool isShutdown() const { return isInputShutdown() && isOutputShutdown(); }
  // Whether the output has been shut down because the peer asked us to stop sending.
  virtual bool isStoppedByPeer() const = 0;

  // Flushes, and sends FIN after the writes that have reached the channel. Call it from the listener of a write that a
  // handler may hold, such as a ChunkedInput.
  virtual ChannelFuture shutdownOutput() = 0;
  // An error is the application's code, from 0 to 2^62 - 1. This one resets the stream, and fails the queued writes.
  virtual ChannelFuture shutdownOutput(int64_t error) = 0;
  // Drops the unread input, and asks the peer to stop sending.
  virtual ChannelFuture shutdownInput(int64_t error = 0) = 0;
  // Both directions. The channel then closes.
  ChannelFuture shutdown();
  ChannelFuture shutdown(int64_t error);

  virtual QuicStreamPriority priority() const = 0;
  virtual ChannelFuture updatePriority(QuicStreamPriority priority) = 0;
};

}  // namespace netty
