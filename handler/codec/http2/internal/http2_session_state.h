// Http2SessionState, what the reader and the writer of one HTTP/2 session share. The Http2Session owns it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "netty_cpp/handler/codec/http2/internal/http2_events.h"
#include "netty_cpp/handler/codec/http2/internal/http2_flood_guard.h"
#include "netty_cpp/handler/codec/http2/internal/http2_frame_log.h"
#include "netty_cpp/handler/codec/http2/internal/http2_life.h"
#include "netty_cpp/handler/codec/http2/internal/http2_options.h"
#include "netty_cpp/handler/codec/http2/internal/http2_recent_resets.h"
#include "netty_cpp/handler/codec/http2/internal/http2_stream_table.h"
#include "netty_cpp/handler/codec/http2/internal/nghttp2_session.h"

namespace netty::internal {

struct Http2SessionState {
  Http2SessionState(const Http2Options& chosen, void (*setCallbacks)(nghttp2_session_callbacks*), void* userData)
      : options(chosen), nghttp2(options, setCallbacks, userData) {}
  Http2SessionState(const Http2SessionState&) = delete;

  // Resets a stream for a fault of the peer. The pipeline is told why if it knows of the stream, and otherwise the
  // debug log is. Throws Http2Exception if the peer has provoked too many resets.
  void refuse(int32_t id, Http2Error error, const std::string& why);
  // Queues a GOAWAY with NO_ERROR, unless the session is already going away.
  void goAway();
  // Ends the connection with a GOAWAY, unless it has failed already. The pipeline is told of a cause that is not null.
  // Not for the callbacks of receiving, which throw.
  void fail(Http2Error error, Throwable cause);

  const Http2Options options;
  Http2Life life;
  Http2EventQueue events;
  Http2StreamTable streams{events};
  Http2RecentResets recentResets;
  // The closed streams that are owed a RST_STREAM with STREAM_CLOSED. From 1.66 on, nghttp2 resets no closed stream.
  std::vector<int32_t> refusals;
  // An Http2Connection that is made late starts from these two. The second is -1 until the peer has sent GOAWAY.
  bool hasPeerSettings = false;
  int32_t peersLastStream = -1;
  Http2FloodGuard guard{options};
  Http2FrameLog log{options.frameLogger};
  Nghttp2Session nghttp2;
};

}  // namespace netty::internal
