#include "netty_cpp/handler/codec/quic/quic_codec_dispatcher.h"

#include <algorithm>
#include <atomic>
#include <optional>
#include <utility>

#include "netty_cpp/transport/socket/datagram_packet.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {
namespace {

constexpr int32_t kNumberSize = 2;

class NumberedIds final : public QuicConnectionIdGenerator {
 public:
  explicit NumberedIds(uint16_t number) : number_(number) {}

  std::string newId(int32_t length) override {
    return std::string{static_cast<char>(number_ >> 8), static_cast<char>(number_)} +
           randomGenerator()->newId(length - kNumberSize);
  }

 private:
  const uint16_t number_;
};

// A packet with a long header belongs to a handshake, during which a client keeps its address.
std::optional<size_t> channelNumberIn(const Message& msg) {
  const auto* packet = msg.as<DatagramPacket>();
  if (packet == nullptr || packet->content().readableBytes() <= kNumberSize) return std::nullopt;
  const ByteBuf& bytes = packet->content();
  const bool hasShortHeader = (bytes.getUnsignedByte(bytes.readerIndex()) & 0x80) == 0;
  return hasShortHeader ? std::optional<size_t>(bytes.getUnsignedShort(bytes.readerIndex() + 1)) : std::nullopt;
}

}  // namespace

class QuicCodecDispatcher::Router final : public ChannelInboundHandlerAdapter {
 public:
  explicit Router(QuicCodecDispatcher& dispatcher) : dispatcher_(dispatcher) {}

  uint16_t number() const { return static_cast<uint16_t>(number_); }

  void handlerAdded(ChannelHandlerContext& ctx) override {
    const internal::MutexLock lock(dispatcher_->mutex_);
    std::vector<Ref<ChannelHandlerContext>>& routers = dispatcher_->routers_;
    number_ = std::ranges::find(routers, Ref<ChannelHandlerContext>()) - routers.begin();
    if (number_ > UINT16_MAX) throw IllegalStateException("a QuicCodecDispatcher has too many channels");
    number_ < routers.size() ? routers[number_] = ctx : routers.emplace_back(ctx);
  }

  void handlerRemoved(ChannelHandlerContext& /*ctx*/) override {
    Ref<ChannelHandlerContext> removed;  // It is dropped after the lock has been released.
    const internal::MutexLock lock(dispatcher_->mutex_);
    if (number_ < dispatcher_->routers_.size()) std::swap(removed, dispatcher_->routers_[number_]);
  }

  void channelRead(ChannelHandlerContext& ctx, Message msg) override {
    const size_t wanted = channelNumberIn(msg).value_or(number_);
    const Ref<ChannelHandlerContext> other = wanted != number_ ? dispatcher_->routerOf(wanted) : nullptr;
    const Ref<ChannelHandler> router = other ? other->handler() : nullptr;
    router ? router.cast<Router>().take(*other, std::move(msg)) : void(ctx.fireChannelRead(std::move(msg)));
  }

 private:
  // Another loop calls this. Like a socket's buffer, the queue drops what does not fit.
  void take(ChannelHandlerContext& ctx, Message packet) {
    constexpr int64_t kMostBytes = 4 << 20, kOverhead = 256;
    const int64_t size = packet.cast<DatagramPacket>().content().readableBytes() + kOverhead;
    if (queuedBytes_ > kMostBytes || ctx.executor().isShuttingDown()) return;
    queuedBytes_ += size;
    ctx.executor().executeCleanup(ctx.pin([this, &ctx, size, packet = std::move(packet)]() mutable {
      queuedBytes_ -= size;
      // The task runs on its caller if the loop has ended meanwhile.
      if (!ctx.executor().inEventLoop() || ctx.isRemoved()) return;
      ctx.fireChannelRead(std::move(packet));
      if (std::exchange(owesReadComplete_, true)) return;
      ctx.executor().executeCleanup(ctx.pin([this, &ctx] {
        owesReadComplete_ = false;
        ctx.fireChannelReadComplete();
      }));
    }));
  }

  const Ref<QuicCodecDispatcher> dispatcher_;
  size_t number_ = SIZE_MAX;
  std::atomic<int64_t> queuedBytes_ = 0;
  bool owesReadComplete_ = false;
};

QuicCodecDispatcher::QuicCodecDispatcher(int32_t localConnectionIdLength)
    : idLength_(internal::checkInRange(10, 20, localConnectionIdLength, "localConnectionIdLength")) {}

QuicCodecDispatcher::~QuicCodecDispatcher() = default;

void QuicCodecDispatcher::handlerAdded(ChannelHandlerContext& ctx) {
  const auto router = make<Router>(*this);
  ctx.pipeline().addAfter(ctx, "", router);
  initChannel(ctx.channel(), idLength_, make<NumberedIds>(router->number()));
  ctx.pipeline().removeIfExists(ctx);
}

Ref<ChannelHandlerContext> QuicCodecDispatcher::routerOf(size_t number) const {
  const internal::MutexLock lock(mutex_);
  return number < routers_.size() ? routers_[number] : nullptr;
}

}  // namespace netty
