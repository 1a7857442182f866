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

Http2Children::~Http2Children() {
  for (const Child& child : children_) child->leaveTable();
}

void Http2Children::attach(Ref<Http2FrameCodec> codec) {
  codec_ = std::move(codec);
  codec_->setHasStreamChannels(true);
}

void Http2Children::closeAll() {
  awaitingReader_.clear();
  resetUnread_.clear();
  const std::vector<Child> closing = all();
  children_.clear();
  for (const Child& child : closing) child->leaveTable();
  for (const Child& child : closing) {
    if (child->awaitsReader()) child->stopAwaitingReader();
    child->unsafe().close(child->voidPromise());
  }
  if (codec_) std::exchange(codec_, nullptr)->setHasStreamChannels(false);
}

// nghttp2 keeps the limit as long as only live streams count.
bool Http2Children::hasRoom() const {
  return resetUnread_.empty() || liveStreams_ + std::ssize(resetUnread_) < codec_->maxConcurrentStreams();
}

Http2StreamChannel& Http2Children::add(ChannelHandlerContext& ctx, Ref<Http2FrameStream> stream) {
  assert(ctx.executor().inEventLoop());
  if (!codec_) throw IllegalStateException("the Http2MultiplexHandler is not in its pipeline");
  if (!stream) stream = codec_->newStream();
  stream->placeOfChild_.store(static_cast<uint32_t>(children_.size()), std::memory_order_relaxed);
  MultiplexedChannel& child =
      *children_.emplace_back(make<MultiplexedChannel>(ctx, *this, std::move(stream), codec_->isServer()));
  ++liveStreams_;
  if (ctx.channel().isDraining()) child.drain();
  return child;
}

Http2Children::Child Http2Children::of(const Ref<Http2FrameStream>& stream) const {
  const size_t place = stream ? stream->placeOfChild_.load(std::memory_order_relaxed) : SIZE_MAX;
  return place < children_.size() && &children_[place]->stream() == stream.get() ? children_[place] : nullptr;
}

// The child may have been removed already.
void Http2Children::remove(const MultiplexedChannel& child) {
  const uint32_t place = child.stream().placeOfChild_.load(std::memory_order_relaxed);
  if (place >= children_.size() || children_[place].get() != &child) return;
  children_[place]->leaveTable();
  children_.back()->stream().placeOfChild_.store(place, std::memory_order_relaxed);
  std::swap(children_[place], children_.back());
  children_.pop_back();
}

std::vector<Http2Children::Child> Http2Children::all() const {
  std::vector<Child> copy = children_;
  std::ranges::sort(copy, {}, [](const Child& child) { return child->stream().id(); });
  return copy;
}

void Http2Children::streamClosed(const Child& child) {
  --liveStreams_;
  child->streamClosed();
  if (!child->isOpen()) return remove(*child);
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
  remove(child);
}

}  // namespace netty::internal
