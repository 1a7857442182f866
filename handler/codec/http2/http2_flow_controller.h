// The two flow controllers of an Http2Connection, which owns them: the local one for the data that comes, and the
// remote one for the data that goes. A null or closed stream has a window of zero, and changing its window does
// nothing. What they send goes with the next flush. Threads: the handler's executor only.
#pragma once

#include <cstdint>

#include "netty_cpp/handler/codec/http2/http2_stream.h"

namespace netty {

// The connection's own window is given back as data comes, so that an unread stream holds up no other.
class Http2LocalFlowController {
 public:
  explicit Http2LocalFlowController(internal::Http2ConnectionModel& model) : model_(model) {}
  Http2LocalFlowController(const Http2LocalFlowController&) = delete;

  // How much more the peer may send.
  int32_t windowSize(const Ref<Http2Stream>& stream) const;
  // The window of a new stream, as the peer has acknowledged it. Setting it sends SETTINGS.
  int32_t initialWindowSize() const;
  void initialWindowSize(int32_t newWindowSize);
  // The size to which the stream's window returns when all is consumed.
  int32_t initialWindowSize(const Ref<Http2Stream>& stream) const;
  // Raises that size, for a stream or for connectionStream().
  void incrementWindowSize(const Ref<Http2Stream>& stream, int32_t delta);

  // What onDataRead() has been given, and has not returned as processed.
  int32_t unconsumedBytes(const Ref<Http2Stream>& stream) const;
  // Lets the peer send as much again. True if that has queued a WINDOW_UPDATE, which needs a flush. Throws
  // Http2Exception::StreamException for more than unconsumedBytes().
  bool consumeBytes(const Ref<Http2Stream>& stream, int32_t numBytes);

 private:
  internal::Http2ConnectionModel& model_;
};

// Data waits here for the peer's windows. The streams that have both data and a window take turns.
class Http2RemoteFlowController {
 public:
  class Listener : public virtual ReferenceCounted {
   public:
    virtual void writabilityChanged(Http2Stream& stream) = 0;
  };

  explicit Http2RemoteFlowController(internal::Http2ConnectionModel& model) : model_(model) {}
  Http2RemoteFlowController(const Http2RemoteFlowController&) = delete;

  // How much more we may send. The peer's settings can make it negative.
  int32_t windowSize(const Ref<Http2Stream>& stream) const;
  int32_t initialWindowSize() const;
  // False from when over 64 KiB of the stream's data wait, until under 32 KiB do.
  bool isWritable(const Ref<Http2Stream>& stream) const;
  // Whether any write of the stream waits.
  bool hasFlowControlled(const Ref<Http2Stream>& stream) const;
  // It replaces the last, and is kept as an Http2Connection keeps its listeners.
  void listener(Ref<Listener> listener);
  // Sends what the windows allow, and flushes.
  void writePendingBytes();

 private:
  internal::Http2ConnectionModel& model_;
};

using DefaultHttp2LocalFlowController = Http2LocalFlowController;
using DefaultHttp2RemoteFlowController = Http2RemoteFlowController;

}  // namespace netty
