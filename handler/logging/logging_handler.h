// LoggingHandler logs every event through InternalLoggerFactory and passes it on. Sharable.
//
//   pipeline.addFirst(make<LoggingHandler>(LogLevel::kInfo));  // The default, kDebug, is not shown unless enabled.
//
// Control characters in messages, events and exceptions are escaped, so a peer's text cannot pose as a log entry.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "netty_cpp/transport/channel_duplex_handler.h"
#include "netty_cpp/util/internal_logger.h"

namespace netty {

// Whether a buffer is logged as its length alone, or with its bytes.
enum class ByteBufFormat : uint8_t { kSimple, kHexDump };

class LoggingHandler : public ChannelDuplexHandler {
 public:
  explicit LoggingHandler(LogLevel level = LogLevel::kDebug, ByteBufFormat format = ByteBufFormat::kHexDump)
      : LoggingHandler("netty.LoggingHandler", level, format) {}
  explicit LoggingHandler(ByteBufFormat format) : LoggingHandler(LogLevel::kDebug, format) {}
  explicit LoggingHandler(std::string loggerName, LogLevel level = LogLevel::kDebug,
                          ByteBufFormat format = ByteBufFormat::kHexDump)
      : name_(std::move(loggerName)), level_(level), format_(format) {}

  LogLevel level() const { return level_; }
  ByteBufFormat byteBufFormat() const { return format_; }

  bool isSharable() const override { return true; }
  void channelRegistered(ChannelHandlerContext& ctx) override { log(ctx, "REGISTERED").fireChannelRegistered(); }
  void channelUnregistered(ChannelHandlerContext& ctx) override { log(ctx, "UNREGISTERED").fireChannelUnregistered(); }
  void channelActive(ChannelHandlerContext& ctx) override { log(ctx, "ACTIVE").fireChannelActive(); }
  void channelInactive(ChannelHandlerContext& ctx) override { log(ctx, "INACTIVE").fireChannelInactive(); }
  void channelRead(ChannelHandlerContext& ctx, Message msg) override;
  void channelReadComplete(ChannelHandlerContext& ctx) override { log(ctx, "READ COMPLETE").fireChannelReadComplete(); }
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override;
  void channelWritabilityChanged(ChannelHandlerContext& ctx) override;
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override;

  void bind(ChannelHandlerContext& ctx, const SocketAddress& localAddress, const ChannelPromise& promise) override;
  void connect(ChannelHandlerContext& ctx, const SocketAddress& remoteAddress, const SocketAddress& localAddress,
               const ChannelPromise& promise) override;
  void disconnect(ChannelHandlerContext& ctx, const ChannelPromise& promise) override;
  void close(ChannelHandlerContext& ctx, const ChannelPromise& promise) override { log(ctx, "CLOSE").close(promise); }
  void deregister(ChannelHandlerContext& ctx, const ChannelPromise& promise) override;
  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override;
  void flush(ChannelHandlerContext& ctx) override { log(ctx, "FLUSH").flush(); }

 protected:
  // The text of an entry. `argument` is null for an event that has none.
  virtual std::string format(ChannelHandlerContext& ctx, std::string_view eventName, const Message& argument);

 private:
  ChannelHandlerContext& log(ChannelHandlerContext& ctx, std::string_view eventName, const Message& argument = {});

  const std::string name_;
  const LogLevel level_;
  const ByteBufFormat format_;
};

}  // namespace netty
