#include "netty_cpp/handler/codec/http2/internal/http2_children.h"

#include <algorithm>
#include <cassert>

#include "netty_cpp/handler/codec/http2/internal/multiplexed_channel.h"

namespace netty::internal {
namespace {

// A stream that has ended no longer counts against the peer's limit of concurrent streams, so the children that
// outlive their streams need a limit of their own.
constexpr size_t kMaxAwaitingReader = 100;

}  // namespace

Http2Children::Http2Children() = default;
Http2Children::~Http2Children() = default;

void Http2Children::closeAll() {
  awaitingReader_.clear();
  resetUnread_.clear();
  for (const auto& [stream, child] : std::exchange(children_, {})) {
    if (child->awaitsReader()) child->stopAwaitingReader();
    child->unsafe().close(child->voidPromise());
  }
  codec_ = nullptr;
}

// nghttp2 keeps the limit as long as only live streams count.
bool Http2Children::hasRoom() const {
  return resetUnread_.empty() || liveStreams_ + std::ssize(resetUnread_) < codec_->maxConcurrentStreams();
}

Ref<Http2StreamChannel> Http2Children::add(ChannelHandlerContext& ctx, Ref<Http2FrameStream> stream) {
  assert(ctx.executor().inEventLoop());
  if (!codec_) throw IllegalStateException("the Http2MultiplexHandler is not in its pipeline");
  if (!stream) stream = codec_->newStream();
  const Child child = children_[stream.get()] = make<MultiplexedChannel>(ctx, stream, codec_->isServer());
  ++liveStreams_;
  if (ctx.channel().isDraining()) child->drain();
  return child;
}

Http2Children::Child Http2Children::of(const Ref<Http2FrameStream>& stream) const {
  const auto found = children_.find(stream.get());
  return found == children_.end() ? nullptr : found->second;
}

std::vector<Http2Children::Child> Http2Children::all() const {
  std::vector<Child> copy;
  copy.reserve(children_.size());
  for (const auto& [stream, child] : children_) copy.push_back(child);
  std::ranges::sort(copy, {}, [](const Child& child) { return child->stream().id(); });
  return copy;
}

void Http2Children::streamClosed(const Child& child) {
  --liveStreams_;
  child->streamClosed();
  if (!child->isOpen()) return void(children_.erase(&child->stream()));
  if (!child->awaitsReader() || !isServer()) return;
  if (child->wasResetByPeer()) return resetUnread_.push_back(child);
  awaitingReader_.push_back(child);
  if (awaitingReader_.size() <= kMaxAwaitingReader) return;
  const Child oldest = awaitingReader_.front();
  awaitingReader_.erase(awaitingReader_.begin());
  oldest->stopAwaitingReader();
}

void Http2Children::forget(const MultiplexedChannel& child) {
  std::erase_if(child.wasResetByPeer() ? resetUnread_ : awaitingReader_,
                [&](const Child& each) { return each.get() == &child; });
  children_.erase(&child.stream());
}

}  // namespace netty::internal
