#include "netty_cpp/handler/codec/http/http_request_decoder.h"

#include <algorithm>
#include <cassert>
#include <utility>

#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/handler/codec/http/http_exceptions.h"
#include "netty_cpp/handler/codec/http/internal/http_scan.h"
#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/internal/channel_timer.h"

namespace netty {

using namespace internal::http;

namespace {

[[gnu::cold, gnu::noinline]] Ref<HttpMessage> refuseLine(std::string_view line, Throwable& error) {
  error = CorruptedFrameException(excerpt(line) + " is not a method, a URI and a version with one space between each");
  return nullptr;
}

[[gnu::flatten]] Ref<HttpMessage> newRequest(HttpVersion version, std::string_view method, std::string_view uri) {
  return make<DefaultHttpRequest>(version, internal::CheckedRequestLine{method, uri});
}

}  // namespace

void HttpRequestDecoder::decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) {
  if (timedOut_ && isInHead()) [[unlikely]]
    return failLateHead(in, out);
  HttpObjectDecoder::decode(ctx, in, out);
  if (out.isEmpty()) return;
  readRequested_ = wasReading_ = false;
  headTime_ = {};
}

[[gnu::cold, gnu::noinline]] void HttpRequestDecoder::failLateHead(ByteBuf& in, MessageList& out) {
  fail(in, out, HttpHeadTimeoutException("the head of a request took longer than requestHeadTimeout"));
}

void HttpRequestDecoder::channelReadComplete(ChannelHandlerContext& ctx) {
  HttpObjectDecoder::channelReadComplete(ctx);
  if (isInHead()) timeHead(ctx);
}

void HttpRequestDecoder::read(ChannelHandlerContext& ctx) {
  readRequested_ = !ctx.channel().config().isAutoRead();
  if (isInHead()) timeHead(ctx);
  ctx.read();
}

void HttpRequestDecoder::channelRegistered(ChannelHandlerContext& ctx) {
  timeHead(ctx);
  ctx.fireChannelRegistered();
}

void HttpRequestDecoder::channelUnregistered(ChannelHandlerContext& ctx) {
  stopHeadTimer();
  ctx.fireChannelUnregistered();
}

bool HttpRequestDecoder::isReading(Channel& channel) const {
  return !channel.isReadPaused() && (readRequested_ || channel.config().isAutoRead());
}

// Nothing announces that the channel has stopped reading, so the decoder samples that at each read and once a second.
// Only the time between two samples that both found the channel reading counts against the peer.
void HttpRequestDecoder::timeHead(ChannelHandlerContext& ctx) {
  Channel& channel = ctx.channel();
  const Duration limit = config().requestHeadTimeout;
  // The test of the buffer is for a decoder that has been removed, and has passed its bytes on. A timer that is not
  // needed any more is left to lapse, since reads of pipelined requests often end inside a head.
  if (!isInHead() || actualReadableBytes() == 0 || limit == Duration() || !channel.isRegistered()) return;
  const auto now = ctx.executor().now();
  const bool reads = isReading(channel);
  if (std::exchange(wasReading_, reads) && reads) headTime_ += now - lastSample_;
  lastSample_ = now;
  if (headTimer_) return;
  constexpr std::chrono::nanoseconds kInterval = std::chrono::seconds(1);
  const std::chrono::nanoseconds left = limit - headTime_;
  headTimer_ = internal::scheduleFor(
      ctx, [this, &ctx] { checkHeadTime(ctx); }, left.count() > 0 ? std::min(left, kInterval) : kInterval);
}

void HttpRequestDecoder::checkHeadTime(ChannelHandlerContext& ctx) {
  assert(ctx.executor().inEventLoop());
  headTimer_ = {};
  timeHead(ctx);
  try {
    if (headTimer_ && headTime_ >= config().requestHeadTimeout && handleHeadTimeout(ctx)) stopHeadTimer();
  } catch (...) {
    ctx.fireExceptionCaught(Throwable::current());
  }
}

void HttpRequestDecoder::stopHeadTimer() {
  wasReading_ = false;
  if (headTimer_) std::exchange(headTimer_, {}).cancel();
}

bool HttpRequestDecoder::handleHeadTimeout(ChannelHandlerContext& ctx) {
  timedOut_ = true;
  channelRead(ctx, Unpooled::emptyBuffer());
  channelReadComplete(ctx);
  return true;
}

Ref<HttpMessage> HttpRequestDecoder::createMessage(std::string_view line, Throwable& error) {
  const size_t firstSpace = line.starts_with("GET ") ? 3 : tokenLength(line);
  if (firstSpace == 0 || firstSpace == line.size() || line[firstSpace] != ' ') return refuseLine(line, error);
  const size_t secondSpace = findFirst<ControlOrSpace>(line, firstSpace + 1);
  if (secondSpace == firstSpace + 1 || secondSpace == line.size() || line[secondSpace] != ' ') {
    return refuseLine(line, error);
  }
  const std::string_view versionText = line.substr(secondSpace + 1);
  const std::optional<HttpVersion> version =
      versionText == "HTTP/1.1" ? HttpVersion::kHttp11 : parseVersion(versionText, error);
  if (!version) return versionText.find(' ') == line.npos ? nullptr : refuseLine(line, error);
  return newRequest(*version, line.substr(0, firstSpace), line.substr(firstSpace + 1, secondSpace - firstSpace - 1));
}

Ref<FullHttpMessage> HttpRequestDecoder::createInvalidMessage(const HttpMessage* partial) {
  if (partial == nullptr) return make<DefaultFullHttpRequest>(HttpVersion::kHttp10, HttpMethod::kGet, "/bad-request");
  const HttpRequest& request = *partial->as<HttpRequest>();
  return make<DefaultFullHttpRequest>(request.protocolVersion(), request.method(), request.uri());
}

}  // namespace netty
