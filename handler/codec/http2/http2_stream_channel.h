// Http2StreamChannel, one stream as a channel, whose parent() is the connection. It shares the parent's loop; see
// Channel for ownership and threads.
//
// It reads and writes Http2HeadersFrames and Http2DataFrames, and writes Http2ResetFrames. The peer's Http2ResetFrame,
// and an Http2GoAwayFrame that refuses the stream, come as user events. The peer may send one window past what has been
// read, so autoRead and ReadPause are its backpressure; a write counts against its water marks until the parent has
// sent it.
//
// An Http2Exception that no handler takes resets the stream with that error code.
//
// It closes when the stream has ended and all of it has been read and sent. That goes for what came before the peer's
// reset too. Closing it sooner resets the stream, though
// a server's whole response, once flushed, is still sent. It does not outlast the connection: a whole message that is
// unread by then is delivered, whatever autoRead says.
#pragma once

#include "netty_cpp/handler/codec/http2/http2_frame_stream.h"
#include "netty_cpp/transport/channel.h"

namespace netty {

class Http2StreamChannel : public virtual Channel {
 public:
  virtual Http2FrameStream& stream() const = 0;
};

}  // namespace netty
