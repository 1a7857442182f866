#include "netty_cpp/handler/codec/http3/internal/http3_unidirectional.h"

namespace netty::internal {

void Http3ControlEncoder::write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) {
  if (!promise.setUncancellable()) return;
  ByteBuf bytes = ctx.alloc().buffer(), payload = ctx.alloc().buffer();
  if (const auto* settings = msg.as<Http3SettingsFrame>(); settings != nullptr && !std::exchange(hasSettings_, true)) {
    writeQuicVarint(bytes, static_cast<int64_t>(Http3StreamType::kControl));
    for (const auto& [key, value] : *settings) {
      writeQuicVarint(payload, key);
      writeQuicVarint(payload, value);
    }
  } else if (const auto* goAway = msg.as<Http3GoAwayFrame>()) {
    session_->noteGoAwaySent(goAway->id());
    writeQuicVarint(payload, goAway->id());
  } else {
    throw UnsupportedMessageTypeException("only an Http3GoAwayFrame may be written to the control stream");
  }
  writeHttp3FrameHeader(bytes, msg.cast<Http3Frame>().type(), payload.readableBytes());
  ctx.write(std::move(bytes.writeBytes(payload.readableView())), promise);
}

void Http3ControlEncoder::channelInactive(ChannelHandlerContext& ctx) {
  session_->criticalStreamEnded();
  ctx.fireChannelInactive();
}

void Http3UnidirectionalDecoder::decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) {
  try {
    if (dropsInput_) {
      in.skipBytes(in.readableBytes());
    } else if (type_) {
      readContent(in, out);
    } else if (const std::optional<int64_t> number = readQuicVarint(in)) {
      takeType(ctx, *number);
    }
  } catch (const Http3Exception& error) {
    dropsInput_ = true;
    session_->fail(error);
  }
}

void Http3UnidirectionalDecoder::takeType(ChannelHandlerContext& ctx, int64_t number) {
  const auto type = static_cast<Http3StreamType>(number);
  if (type == Http3StreamType::kPush) {
    throw Http3Exception(session_->isServer() ? Http3ErrorCode::kH3StreamCreationError : Http3ErrorCode::kH3IdError,
                         "we have allowed no push");
  }
  const bool isKnown = type <= Http3StreamType::kQpackDecoder;
  if (isKnown && !session_->claim(type)) {
    throw Http3Exception(Http3ErrorCode::kH3StreamCreationError, "the peer has opened a second stream of its type");
  }
  // If the application's factory throws, the rest must not be taken for another type.
  dropsInput_ = !isKnown;
  if (isKnown) type_ = type;
  const Ref<ChannelHandler> handler = !isKnown || type == Http3StreamType::kControl ? handlerFor_(number) : nullptr;
  if (handler) ctx.pipeline().addLast(handler);
  if (isKnown) return;
  handler ? void(ctx.pipeline().remove(ctx))
          : void(ctx.channel().cast<QuicStreamChannel>().shutdownInput(codeOf(Http3ErrorCode::kH3StreamCreationError)));
}

void Http3UnidirectionalDecoder::readContent(ByteBuf& in, MessageList& out) {
  if (type_ != Http3StreamType::kControl) {
    const ByteBuf bytes = in.readSlice(in.readableBytes());
    Http3Qpack& qpack = session_->qpack();
    return type_ == Http3StreamType::kQpackEncoder ? qpack.readEncoderStream(bytes.readableView())
                                                   : qpack.readDecoderStream(bytes.readableView());
  }
  Message frame = control_.read(in);
  if (const auto* settings = frame.as<Http3SettingsFrame>()) session_->peerSettingsCame(*settings);
  if (const auto* goAway = frame.as<Http3GoAwayFrame>()) session_->goAwayCame(goAway->id());
  if (frame) out.add(std::move(frame));
}

void Http3UnidirectionalDecoder::channelInactive(ChannelHandlerContext& ctx) {
  if (type_) session_->criticalStreamEnded();
  ByteToMessageDecoder::channelInactive(ctx);
}

}  // namespace netty::internal
