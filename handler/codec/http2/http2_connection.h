// Http2Connection shows the streams of one Http2ConnectionHandler, and tells listeners when they come and go.
//
//   auto connection = make<DefaultHttp2Connection>(/*server=*/true);
//   connection->addListener(make<MyListener>());
//   ch.pipeline().addLast(Http2ConnectionHandlerBuilder().connection(connection).frameListener(mine).build());
//
// Ownership: it keeps its listeners until the channel closes, or the handler is removed or destroyed, so a listener may
// hold the connection. A listener that is the handler itself is not kept alive. Any other must not hold a Ref to a
// handler that may never be added, as in an upgrade that does not happen. The connection stays valid afterwards,
// with no streams. Threads: the handler's executor only, once the handler has been added. Re-entrancy: a listener may
// write, reset streams, close the channel, and add or remove listeners. What it throws is logged.
#pragma once

#include <cstdint>
#include <memory>

#include "netty_cpp/buffer/byte_buf.h"
#include "netty_cpp/handler/codec/http2/http2_exception.h"
#include "netty_cpp/handler/codec/http2/http2_flow_controller.h"
#include "netty_cpp/handler/codec/http2/http2_stream.h"

namespace netty {
namespace internal {

// What the two kinds of Http2Connection::Endpoint share.
class Http2Endpoint {
 public:
  Http2Endpoint(Http2ConnectionModel& model, bool isLocal) : model_(model), isLocal_(isLocal) {}
  Http2Endpoint(const Http2Endpoint&) = delete;

  bool isServer() const;
  // A client's are 3, 5 and so on, since 1 is kept for an upgrade. Negative once they have run out.
  int32_t incrementAndGetNextStreamId();
  bool isValidStreamId(int32_t streamId) const;
  bool mayHaveCreatedStream(int32_t streamId) const;
  bool created(const Http2Stream& stream) const { return isValidStreamId(stream.id()); }
  // For a client's local(), which may so give a stream properties before its first headers are written. Streams must
  // get their headers in the order of their ids. Throws Http2Exception.
  Ref<Http2Stream> createStream(int32_t streamId);

  // The streams of this end. A client's that wait for the server's limit count too.
  int32_t numActiveStreams() const;
  // How many of them the other end allows.
  int32_t maxActiveStreams() const;
  bool canOpenStream() const { return numActiveStreams() < maxActiveStreams(); }
  int32_t lastStreamCreated() const;
  // The last stream of this end that a GOAWAY has named, or -1.
  int32_t lastStreamKnownByPeer() const;

 private:
  Http2ConnectionModel& model_;
  const bool isLocal_;
};

}  // namespace internal

class Http2Connection final : public ReferenceCounted {
 public:
  // The arguments are valid for the call.
  class Listener : public virtual ReferenceCounted {
   public:
    virtual void onStreamAdded(Http2Stream& stream) {}
    virtual void onStreamActive(Http2Stream& stream) {}
    virtual void onStreamHalfClosed(Http2Stream& stream) {}
    virtual void onStreamClosed(Http2Stream& stream) {}
    virtual void onStreamRemoved(Http2Stream& stream) {}
    virtual void onGoAwaySent(int32_t lastStreamId, Http2Error error, const ByteBuf& debugData) {}
    virtual void onGoAwayReceived(int32_t lastStreamId, Http2Error error, const ByteBuf& debugData) {}
  };

  template <class FlowController>
  class Endpoint : public internal::Http2Endpoint {
   public:
    Endpoint(internal::Http2ConnectionModel& model, bool isLocal)
        : Http2Endpoint(model, isLocal), flowController_(model) {}

    FlowController& flowController() { return flowController_; }

   private:
    FlowController flowController_;
  };

  template <class T>
  using PropertyKey = Http2PropertyKey<T>;

  explicit Http2Connection(bool server);
  ~Http2Connection() override;

  bool isServer() const { return local_.isServer(); }
  Endpoint<Http2LocalFlowController>& local() { return local_; }
  Endpoint<Http2RemoteFlowController>& remote() { return remote_; }

  void addListener(Ref<Listener> listener);
  void removeListener(const Listener& listener);
  template <class T>
  PropertyKey<T> newKey() {
    return PropertyKey<T>(newSerial());
  }

  // Null unless the stream is active, or the id is 0.
  Ref<Http2Stream> stream(int32_t streamId) const;
  Ref<Http2Stream> connectionStream() const { return stream(0); }
  bool streamMayHaveExisted(int32_t streamId) const {
    return local_.mayHaveCreatedStream(streamId) || remote_.mayHaveCreatedStream(streamId);
  }
  int32_t numActiveStreams() const { return local_.numActiveStreams() + remote_.numActiveStreams(); }
  // In the order of their ids. It gives the stream at which the visitor stopped, or null. The visitor may open and
  // close streams, and sees neither kind.
  Ref<Http2Stream> forEachActiveStream(const Http2StreamVisitor& visitor) const;

  bool goAwayReceived() const { return local_.lastStreamKnownByPeer() >= 0; }
  bool goAwaySent() const { return remote_.lastStreamKnownByPeer() >= 0; }

  // For the library's handlers.
  internal::Http2ConnectionModel& model() const { return *model_; }

 private:
  static uint64_t newSerial();

  const std::unique_ptr<internal::Http2ConnectionModel> model_;
  Endpoint<Http2LocalFlowController> local_;
  Endpoint<Http2RemoteFlowController> remote_;
};

using DefaultHttp2Connection = Http2Connection;
using Http2ConnectionAdapter = Http2Connection::Listener;

}  // namespace netty
