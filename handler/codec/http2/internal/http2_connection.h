// Http2Connection, what the reader and the writer of one HTTP/2 session share. The Http2Session owns it.
#pragma once

#include "netty_cpp/handler/codec/http2/internal/http2_events.h"
#include "netty_cpp/handler/codec/http2/internal/http2_flood_guard.h"
#include "netty_cpp/handler/codec/http2/internal/http2_frame_log.h"
#include "netty_cpp/handler/codec/http2/internal/http2_life.h"
#include "netty_cpp/handler/codec/http2/internal/http2_options.h"
#include "netty_cpp/handler/codec/http2/internal/http2_stream_table.h"
#include "netty_cpp/handler/codec/http2/internal/nghttp2_session.h"

namespace netty::internal {

struct Http2Connection {
  Http2Connection(const Http2Options& chosen, void (*setCallbacks)(nghttp2_session_callbacks*), void* userData)
      : options(chosen), nghttp2(options, setCallbacks, userData) {}
  Http2Connection(const Http2Connection&) = delete;

  const Http2Options options;
  Http2Life life;
  Http2EventQueue events;
  Http2StreamTable streams{events};
  Http2FloodGuard guard{options};
  Http2FrameLog log{options.frameLogger};
  Nghttp2Session nghttp2;
};

}  // namespace netty::internal
