#include "netty_cpp/handler/logging/logging_handler.h"

#include "absl/strings/escaping.h"
#include "netty_cpp/buffer/byte_buf_holder.h"
#include "netty_cpp/buffer/byte_buf_util.h"
#include "netty_cpp/util/format.h"

namespace netty {
namespace {

std::string describe(const ByteBuf& bytes, ByteBufFormat format) {
  const bool dump = format == ByteBufFormat::kHexDump && bytes.isReadable();
  return fmt::format("{}B{}", bytes.readableBytes(), dump ? "\n" + ByteBufUtil::prettyHexDump(bytes) : "");
}

}  // namespace

std::string LoggingHandler::format(ChannelHandlerContext& ctx, std::string_view eventName, const Message& argument) {
  std::string text = fmt::format("{} {}", ctx.channel(), eventName);
  if (!argument) return text;
  // Through another owner, because taking a composite as a ByteBuf joins it.
  if (argument.is<ByteBuf>()) return text + ": " + describe(argument.retain().take<ByteBuf>(), format_);
  text += ": " + absl::Utf8SafeCHexEscape(argument.toString());
  if (const auto* holder = argument.as<ByteBufHolder>()) text += ", " + describe(holder->content(), format_);
  return text;
}

ChannelHandlerContext& LoggingHandler::log(ChannelHandlerContext& ctx, std::string_view eventName,
                                           const Message& argument) {
  const InternalLogger logger(name_);
  if (logger.isEnabled(level_)) logger.log(level_, "{}", format(ctx, eventName, argument));
  return ctx;
}

void LoggingHandler::channelRead(ChannelHandlerContext& ctx, Message msg) {
  log(ctx, "READ", msg);
  ctx.fireChannelRead(std::move(msg));
}

void LoggingHandler::userEventTriggered(ChannelHandlerContext& ctx, Message event) {
  log(ctx, "USER_EVENT", event);
  ctx.fireUserEventTriggered(std::move(event));
}

void LoggingHandler::channelWritabilityChanged(ChannelHandlerContext& ctx) {
  log(ctx, "WRITABILITY CHANGED").fireChannelWritabilityChanged();
}

void LoggingHandler::exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) {
  log(ctx, "EXCEPTION", cause).fireExceptionCaught(cause);
}

void LoggingHandler::bind(ChannelHandlerContext& ctx, const SocketAddress& localAddress,
                          const ChannelPromise& promise) {
  log(ctx, "BIND", localAddress).bind(localAddress, promise);
}

void LoggingHandler::connect(ChannelHandlerContext& ctx, const SocketAddress& remoteAddress,
                             const SocketAddress& localAddress, const ChannelPromise& promise) {
  log(ctx, "CONNECT", remoteAddress.toString() + (localAddress ? ", " + localAddress.toString() : ""));
  ctx.connect(remoteAddress, localAddress, promise);
}

void LoggingHandler::disconnect(ChannelHandlerContext& ctx, const ChannelPromise& promise) {
  log(ctx, "DISCONNECT").disconnect(promise);
}

void LoggingHandler::deregister(ChannelHandlerContext& ctx, const ChannelPromise& promise) {
  log(ctx, "DEREGISTER").deregister(promise);
}

void LoggingHandler::write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) {
  log(ctx, "WRITE", msg);
  ctx.write(std::move(msg), promise);
}

}  // namespace netty
