#include "netty_cpp/tests/fuzz/playback.h"

#include <algorithm>
#include <utility>

#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/transport/channel_duplex_handler.h"
#include "netty_cpp/transport/embedded/embedded_channel.h"

namespace netty::fuzz {
namespace {

class OutboundTap final : public ChannelDuplexHandler {
 public:
  OutboundTap(Events& events, bool obeysClose) : events_(events), obeysClose_(obeysClose) {}

  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override {
    events_.push_back({Event::Kind::kWrite, std::move(msg), {}});
    promise.trySuccess();
  }

  void close(ChannelHandlerContext& ctx, const ChannelPromise& promise) override {
    events_.push_back({Event::Kind::kClose, {}, {}});
    obeysClose_ ? void(ctx.close(promise)) : void(promise.trySuccess());
  }

 private:
  Events& events_;
  const bool obeysClose_;
};

class InboundTap final : public ChannelDuplexHandler {
 public:
  explicit InboundTap(Events& events) : events_(events) {}

  void channelRead(ChannelHandlerContext& ctx, Message msg) override {
    events_.push_back({Event::Kind::kRead, std::move(msg), {}});
  }
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override {
    events_.push_back({Event::Kind::kUserEvent, std::move(event), {}});
  }
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
    events_.push_back({Event::Kind::kError, {}, cause});
  }

 private:
  Events& events_;
};

Events playPieces(const Setup& setup, const Pieces& pieces, bool obeysClose) {
  Events events;
  EmbeddedChannel channel(make<OutboundTap>(events, obeysClose));
  channel.freezeTime();
  const Ref<ChannelHandlerContext> first = channel.pipeline().firstContext();
  setup(channel.pipeline());
  channel.pipeline().addLast(make<InboundTap>(events));
  for (const std::string_view piece : pieces) {
    // A block of just this size, so that AddressSanitizer sees a read past its end.
    if (channel.isOpen())
      channel.writeInbound(Unpooled::wrappedBuffer(std::vector<uint8_t>(piece.begin(), piece.end())));
  }
  first->close();
  channel.runPendingTasks();
  require(!channel.pipeline().firstContext(), "a closed channel lets go of its handlers");
  return events;
}

}  // namespace

Events play(const Setup& setup, const Pieces& pieces) { return playPieces(setup, pieces, false); }

Events playEveryWay(const Setup& setup, const Input& input, const Describe& describe) {
  Events whole = play(setup, {input.payload()});
  const Transcript expected = describe(whole);
  Events byteByByte = play(setup, singleBytes(input.payload()));
  requireSameSteps(expected, describe(byteByByte), "input does the same byte by byte");
  Events inPieces = play(setup, input.pieces());
  requireSameSteps(expected, describe(inPieces), "input does the same in pieces");
  // For the sanitizers: the channel really closes under the decoder.
  if (std::ranges::count(whole, Event::Kind::kClose, &Event::kind) > 0) playPieces(setup, input.pieces(), true);
  return whole;
}

std::string encodeAll(const Setup& setup, std::vector<Message> messages) {
  EmbeddedChannel channel;
  setup(channel.pipeline());
  for (Message& message : messages) channel.writeOutbound(std::move(message));
  std::string bytes;
  while (const std::optional<ByteBuf> part = channel.readOutbound<ByteBuf>()) bytes += part->readableView();
  return bytes;
}

std::vector<Message> takeReads(Events& events) {
  std::vector<Message> reads;
  for (Event& event : events) {
    if (event.kind == Event::Kind::kRead) reads.push_back(std::move(event.message));
  }
  return reads;
}

}  // namespace netty::fuzz
