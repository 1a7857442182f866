// Http2Children keeps the stream channels of one connection alive until they close. The Http2MultiplexHandler owns the
// table. A bootstrap adds children to it, and a child that outlives its stream removes itself. For the channel's loop.
#pragma once

#include <vector>

#include "netty_cpp/handler/codec/http2/http2_frame_codec.h"
#include "netty_cpp/handler/codec/http2/http2_stream_channel.h"

namespace netty::internal {

class MultiplexedChannel;

class Http2Children {
 public:
  using Child = Ref<MultiplexedChannel>;

  Http2Children();
  ~Http2Children();

  // The table can make children from attach() until closeAll().
  void attach(Ref<Http2FrameCodec> codec);
  void closeAll();
  bool isServer() const { return codec_ && codec_->isServer(); }

  // Whether a server has room for another stream. A child counts until its stream closes or, if the peer has reset the
  // stream, until its input has been read. So a peer gains nothing by resetting the streams that it has filled.
  bool hasRoom() const;
  // Makes a child that is not registered yet. `ctx` is the handler's context, and a null stream asks for a new one.
  // The child lives until it has closed.
  Http2StreamChannel& add(ChannelHandlerContext& ctx, Ref<Http2FrameStream> stream);
  // Null if the stream has no child.
  Child of(const Ref<Http2FrameStream>& stream) const;
  // This is a copy in the order of the streams' ids, since whatever is done to one child may add or close others.
  std::vector<Child> all() const;

  // Tells the child that its stream has closed. The table keeps the child for as long as the child stays open.
  void streamClosed(const Child& child);
  // Removes a child that closes after its stream has.
  void forget(const MultiplexedChannel& child);

 private:
  void remove(const MultiplexedChannel& child);

  Ref<Http2FrameCodec> codec_;
  std::vector<Child> children_;        // The stream of each knows its place here.
  std::vector<Child> awaitingReader_;  // A server's children that outlive their streams, with the oldest first.
  std::vector<Child> resetUnread_;     // Those that the peer has reset, which are kept apart.
  int64_t liveStreams_ = 0;
};

}  // namespace netty::internal
