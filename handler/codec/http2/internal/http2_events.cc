#include "netty_cpp/handler/codec/http2/internal/http2_events.h"

#include "netty_cpp/transport/channel_exceptions.h"

namespace netty::internal {

void Http2EventQueue::addWriteToClosedStream(ChannelPromise promise) {
  events_.add(Http2FailedWrite{std::move(promise), ClosedChannelException("the stream is closed")});
}

void Http2EventQueue::addWriteToClosedConnection(ChannelPromise promise) {
  events_.add(Http2FailedWrite{std::move(promise), ClosedChannelException("the connection is closed")});
}

void Http2EventQueue::addGoAwaySent(int32_t lastStreamId, Http2Error error, std::string_view debugData) {
  if (!wantsNotices_) return;
  auto notice = make<Http2Notice>(Http2Notice::Kind::kGoAwaySent, lastStreamId, Unpooled::copiedBuffer(debugData));
  notice->error = error;
  addNotice(std::move(notice));
}

ByteBuf Http2EventQueue::takeBackData(const Http2FrameStream& stream) {
  auto* last = events_.empty() ? nullptr : std::get_if<Ref<Http2Frame>>(&events_.back());
  auto* piece = last != nullptr ? last->as<Http2DataFrame>() : nullptr;
  if (piece == nullptr || piece->stream().get() != &stream) return Unpooled::emptyBuffer();
  ByteBuf content = std::move(piece->content());
  events_.takeBack();
  return content;
}

}  // namespace netty::internal
