// Http2ConnectionModel, the state behind an Http2Connection, its encoder, its decoder and its flow controllers. The
// session runs a whole read ahead of what listeners have been told. The model follows the session's events, so that a
// listener finds the streams as the frames before its own have left them. For the handler's executor.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <vector>

#include "netty_cpp/handler/codec/http2/http2_frame_listener.h"
#include "netty_cpp/handler/codec/http2/http2_frames.h"
#include "netty_cpp/handler/codec/http2/internal/http2_options.h"

namespace netty {

class Http2ConnectionHandler;

namespace internal {

class Http2SessionStream;
class Http2Writer;
struct Http2Notice;
struct Http2SessionState;

class Http2ConnectionModel {
 public:
  // The streams that one end opens.
  struct Side {
    int32_t lastCreated = 0;
    int32_t lastReserved = 0;
    int32_t lastKnownByPeer = -1;
    int32_t active = 0;
  };

  explicit Http2ConnectionModel(bool isServer);
  ~Http2ConnectionModel();

  // The handler's constructor reads these.
  Http2Options options;
  // Takes a builder's options, and keeps the side and the settings that the connection has been given.
  void configure(Http2Options chosen);

  // The handler calls these three from its constructor, when it has ended, and from its destructor. attach() takes on
  // the streams that the session has already, and throws if the connection has had another handler.
  void attach(Http2ConnectionHandler& handler);
  void end();
  void detach();
  // Null without a handler.
  Http2SessionState* session() const;

  Side& side(bool isLocal) { return isLocal ? local_ : remote_; }
  Ref<Http2Stream> find(int32_t id) const;
  std::vector<Ref<Http2Stream>> activeStreams() const;
  bool hasPeerSettings() const { return hasPeerSettings_; }
  bool isChannelWritable() const;
  // Not for the connection's own stream.
  static Http2SessionStream& sessionStreamOf(const Http2Stream& stream);

  void addListener(Ref<Http2Connection::Listener> listener);
  void removeListener(const Http2Connection::Listener& listener);
  void setWritabilityListener(Ref<Http2RemoteFlowController::Listener> listener);
  void setFrameListener(Ref<Http2FrameListener> listener);
  Ref<Http2FrameListener> frameListener() const { return Ref(frameListener_.listener); }

  // Following the session. beforeFrame() gives the frame's stream, which is null if the frame is no longer wanted.
  Ref<Http2Stream> beforeFrame(Http2StreamFrame& frame);
  void afterFrame(Http2Stream& stream, const Http2StreamFrame& frame);
  void noteConnectionFrame(const Http2Frame& frame);
  void noteStreamEvent(const Http2FrameStreamEvent& event);
  void noteNotice(const Http2Notice& notice);
  void noteUpgrade(Http2SessionStream& stream);
  void noteWritten(const Http2Frame& frame);
  void noteGoAwayWritten(int32_t lastStreamId);

  // Runs `body` if the handler is in a pipeline, fails the promise if it is not or if `body` throws, and passes the
  // frames on. Only `body` may call the next two. It needs a copy of the promise, which a listener may destroy.
  ChannelFuture write(const ChannelPromise& given, const std::function<void(Http2ConnectionModel&)>& body);
  void submit(Http2Frame& frame, const ChannelPromise& promise);
  Http2Writer& writer() const;
  Ref<Http2Stream> createOwn(int32_t id);
  void closeIfIdle(Http2Stream& stream);
  void flush();

  // For a frame listener with much work left. No further frame is delivered until `rest` has run, in the next turn.
  // What `rest` throws goes to the handler's onError(). If the frame ends its stream, that too waits for `rest`.
  void continueNextTurn(std::function<void()> rest);

  // Has `body` queue frames in a session that can still send them.
  void change(const std::function<void(Http2SessionState&)>& body);
  void widenWindow(int32_t id, int32_t increment);
  static int64_t unconsumedOf(const Http2Stream& stream) { return stream.unconsumed_; }
  // `size` is what the listener is about to get, and `sizeOnWire` how much more of the window that stands for.
  static void noteData(Http2Stream& stream, int64_t size, int64_t sizeOnWire);
  bool consume(Http2Stream& stream, int32_t size);

 private:
  // The handler owns the connection, so the connection must not own a listener that is the handler itself.
  template <class T>
  struct Kept {
    T* listener = nullptr;
    Ref<T> owner;
  };

  template <class T>
  Kept<T> keep(Ref<T> listener) const;
  template <class Call>
  void tellListeners(Call call);
  Ref<Http2Stream> add(Http2FrameStream& sessionStream, Http2Stream::State state);
  void endSide(Http2Stream& stream, Http2Stream::State halfClosed);
  void close(Http2Stream& stream);
  void forgetAll();

  Http2ConnectionHandler* handler_ = nullptr;
  const Ref<Http2Stream> connectionStream_;
  std::map<int32_t, Ref<Http2Stream>> streams_;
  std::vector<Kept<Http2Connection::Listener>> listeners_;
  Kept<Http2RemoteFlowController::Listener> writabilityListener_;
  Kept<Http2FrameListener> frameListener_;
  Ref<Http2Stream> endsAfterRest_;
  Side local_;
  Side remote_;
  int64_t earlyWindowIncrement_ = 0;  // For the connection's window, from before there was a handler.
  bool hasHadHandler_ = false;
  bool hasEnded_ = false;
  bool hasPeerSettings_ = false;
  bool hasRest_ = false;  // The frame listener has not finished with its frame.
};

}  // namespace internal
}  // namespace netty
