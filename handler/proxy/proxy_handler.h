// ProxyHandler is the base of the handlers that connect through a proxy. Add one before any other handler, and connect
// to the destination as usual. For a chain, add them in the order in which the proxies are reached.
//
//   b.disableResolver().handler([=](Channel& ch) { ch.pipeline().addLast(make<Socks5ProxyHandler>(proxy),
//   make<Mine>()); });
//
// The connect succeeds, and channelActive() comes, once the proxy has been reached. Writes are held until the tunnel is
// open, which a ProxyConnectionEvent and connectFuture() announce. If it cannot be opened, the writes and that future
// fail with ProxyConnectException, which also goes to exceptionCaught(), and the channel closes.
//
// Threads: it must run on the channel's loop. Any thread may use connectFuture(), isConnected() and the timeout.
// Re-entrancy: later handlers may do anything, and may remove it once they have had the event.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/channel_duplex_handler.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/pending_write_queue.h"
#include "netty_cpp/util/durations.h"

namespace netty {

class ProxyConnectException : public ConnectException {
 public:
  using ConnectException::ConnectException;
};

// The user event that says that a tunnel is open. A chain gives one for each proxy.
class ProxyConnectionEvent {
 public:
  ProxyConnectionEvent(std::string protocol, std::string authScheme, SocketAddress proxyAddress,
                       SocketAddress destinationAddress)
      : protocol_(std::move(protocol)),
        authScheme_(std::move(authScheme)),
        proxyAddress_(std::move(proxyAddress)),
        destinationAddress_(std::move(destinationAddress)) {}

  const std::string& protocol() const { return protocol_; }
  const std::string& authScheme() const { return authScheme_; }
  const SocketAddress& proxyAddress() const { return proxyAddress_; }
  const SocketAddress& destinationAddress() const { return destinationAddress_; }
  std::string toString() const;

 private:
  std::string protocol_;
  std::string authScheme_;
  SocketAddress proxyAddress_;
  SocketAddress destinationAddress_;
};

class ProxyHandler : public ChannelDuplexHandler {
 public:
  virtual std::string protocol() const = 0;
  virtual std::string authScheme() const = 0;
  const SocketAddress& proxyAddress() const { return proxyAddress_; }
  // Null until connect() has been called.
  const SocketAddress& destinationAddress() const { return destination_; }

  bool isConnected() const { return connected_.isSuccess(); }
  // It also fails if the proxy cannot be reached. Its listeners run on the loop or, if it is done, at once.
  Future<Ref<Channel>> connectFuture() const { return connected_; }

  // The time for the handshake, from channelActive(). It is 10,000 by default, and 0 or less means no limit.
  int64_t connectTimeoutMillis() const { return timeoutMillis_; }
  void setConnectTimeoutMillis(InMillis<int64_t> millis) { timeoutMillis_ = std::max<int64_t>(millis, 0); }

  bool isSharable() const final { return false; }
  void handlerAdded(ChannelHandlerContext& ctx) final;
  void handlerRemoved(ChannelHandlerContext& ctx) final;
  void connect(ChannelHandlerContext& ctx, const SocketAddress& remoteAddress, const SocketAddress& localAddress,
               const ChannelPromise& promise) final;
  void channelActive(ChannelHandlerContext& ctx) final;
  void channelInactive(ChannelHandlerContext& ctx) final;
  void channelRead(ChannelHandlerContext& ctx, Message msg) final;
  void channelReadComplete(ChannelHandlerContext& ctx) final;
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) final;
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) final;
  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) final;
  void flush(ChannelHandlerContext& ctx) final;

 protected:
  // The first proxy of a chain needs an address that is resolved.
  explicit ProxyHandler(SocketAddress proxyAddress);

  // The codec goes before this handler. The two removals must not throw, even if the codec has gone already.
  virtual void addCodec(ChannelHandlerContext& ctx) = 0;
  virtual void removeEncoder(ChannelHandlerContext& ctx) = 0;
  virtual void removeDecoder(ChannelHandlerContext& ctx) = 0;
  // What these two throw fails the handshake. The first may give null, and the second says whether the tunnel is open.
  virtual Message newInitialMessage(ChannelHandlerContext& ctx) = 0;
  virtual bool handleResponse(ChannelHandlerContext& ctx, Message& response) = 0;

  void sendToProxyServer(Message msg);
  // Puts the protocol, the scheme and both addresses before the text.
  std::string exceptionMessage(std::string_view text) const;
  // Throws UnsupportedAddressTypeException if the destination is of another kind.
  InetSocketAddress inetDestination() const;

 private:
  enum class State : uint8_t { kIdle, kHandshaking, kOpen, kFailed };

  bool isFinished() const { return state_ >= State::kOpen; }
  void beginHandshake(ChannelHandlerContext& ctx);
  void succeed(ChannelHandlerContext& ctx);
  // Reports the failure to the later handlers, and closes the channel.
  void fail(ChannelHandlerContext& ctx, const Throwable& cause);
  // Only fails the held writes and the future.
  void abandon(ChannelHandlerContext& ctx, const Throwable& cause);
  void endHandshake(State outcome);
  void releaseWrites(ChannelHandlerContext& ctx);

  const SocketAddress proxyAddress_;
  const Promise<Ref<Channel>> connected_;
  SocketAddress destination_;
  std::atomic<int64_t> timeoutMillis_ = 10'000;
  ChannelHandlerContext* ctx_ = nullptr;  // While added.
  std::optional<PendingWriteQueue> heldWrites_;
  ScheduledFuture timer_;
  ReadPauseOverride mustRead_;
  Throwable failure_;
  State state_ = State::kIdle;
  bool owesFlush_ = false;
  bool batchWasOurs_ = false;
  bool hasUncountedRef_ = false;
};

}  // namespace netty
