#include "netty_cpp/handler/codec/http2/internal/http2_connection_model.h"

#include <algorithm>
#include <cassert>

#include "netty_cpp/handler/codec/http2/http2_connection_handler.h"
#include "netty_cpp/handler/codec/http2/internal/http2_session.h"
#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal_logger.h"

namespace netty::internal {
namespace {

using State = Http2Stream::State;
using Listener = Http2Connection::Listener;

template <class Call>
void callAndLog(Call call) {
  try {
    call();
  } catch (...) {
    static constexpr InternalLogger kListenerLogger("netty.Http2Connection");
    kListenerLogger.warn("A listener of an HTTP/2 connection has thrown: {}", Throwable::current());
  }
}

void countBlock(uint8_t& count, const Http2Headers& headers) {
  const std::optional<AsciiString> status = headers.status();
  if (!status || !status->view().starts_with('1')) count = std::min(count + 1, 2);
}

}  // namespace

Http2ConnectionModel::Http2ConnectionModel(bool isServer)
    : connectionStream_(make<Http2Stream>(0, nullptr, State::kIdle)) {
  options.isServer = isServer;
}

Http2ConnectionModel::~Http2ConnectionModel() { forgetAll(); }

void Http2ConnectionModel::configure(Http2Options chosen) {
  if (hasHadHandler_) throw IllegalStateException("an Http2Connection serves only one handler");
  chosen.isServer = options.isServer;
  chosen.settings = options.settings.copyFrom(chosen.settings);
  options = std::move(chosen);
}

void Http2ConnectionModel::attach(Http2ConnectionHandler& handler) {
  if (std::exchange(hasHadHandler_, true)) throw IllegalStateException("an Http2Connection serves only one handler");
  handler_ = &handler;
  Http2SessionState& state = *session();
  state.events.askForNotices();
  state.nghttp2.widenWindow(0, static_cast<int32_t>(earlyWindowIncrement_));
  for (const int32_t id : state.streams.idsAbove(0)) {
    Http2SessionStream& stream = *state.streams.find(id);
    add(stream, stream.state());
  }
  local_.lastCreated = state.streams.lastOwn();
  hasPeerSettings_ = state.hasPeerSettings;
  local_.lastKnownByPeer = state.peersLastStream;
  if (state.life.hasStartedDrain()) remote_.lastKnownByPeer = state.life.lastAccepted();
}

// Only streams that never got their headers are left by now.
void Http2ConnectionModel::end() {
  if (std::exchange(hasEnded_, true)) return;
  for (const Ref<Http2Stream>& stream : activeStreams()) close(*stream);
  forgetAll();
}

void Http2ConnectionModel::detach() {
  handler_ = nullptr;
  hasEnded_ = true;
  forgetAll();
}

// Whatever the application has given the connection may hold the connection, or its handler.
void Http2ConnectionModel::forgetAll() {
  for (const auto& [id, stream] : std::exchange(streams_, {})) {
    stream->state_ = State::kClosed;
    stream->endProperties();
  }
  local_.active = remote_.active = 0;
  connectionStream_->endProperties();
  std::exchange(listeners_, {}).clear();
  writabilityListener_ = {};
  frameListener_ = {};
}

Http2SessionState* Http2ConnectionModel::session() const {
  return handler_ != nullptr ? &handler_->session().state() : nullptr;
}

Ref<Http2Stream> Http2ConnectionModel::find(int32_t id) const {
  if (id == 0) return connectionStream_;
  const auto found = streams_.find(id);
  return found != streams_.end() ? found->second : nullptr;
}

std::vector<Ref<Http2Stream>> Http2ConnectionModel::activeStreams() const {
  std::vector<Ref<Http2Stream>> active;
  active.reserve(streams_.size());
  for (const auto& [id, stream] : streams_) active.push_back(stream);
  return active;
}

bool Http2ConnectionModel::isChannelWritable() const {
  return handler_ != nullptr && handler_->ctx_ != nullptr && handler_->ctx_->channel().isWritable();
}

Http2SessionStream& Http2ConnectionModel::sessionStreamOf(const Http2Stream& stream) {
  return static_cast<Http2SessionStream&>(*stream.frameStream_);
}

template <class T>
Http2ConnectionModel::Kept<T> Http2ConnectionModel::keep(Ref<T> listener) const {
  if (hasEnded_) return {};
  T* const pointer = listener.get();
  const bool isHandler = static_cast<ReferenceCounted*>(pointer) == static_cast<ReferenceCounted*>(handler_);
  return {pointer, isHandler ? nullptr : std::move(listener)};
}

void Http2ConnectionModel::addListener(Ref<Listener> listener) {
  if (!listener) throw NullPointerException("the listener is null");
  if (!hasEnded_) listeners_.push_back(keep(std::move(listener)));
}

void Http2ConnectionModel::removeListener(const Listener& listener) {
  const auto found = std::ranges::find(listeners_, &listener, &Kept<Listener>::listener);
  if (found == listeners_.end()) return;
  const Ref<Listener> removed = std::move(found->owner);  // Its destructor must find the list in order.
  listeners_.erase(found);
}

void Http2ConnectionModel::setWritabilityListener(Ref<Http2RemoteFlowController::Listener> listener) {
  writabilityListener_ = keep(std::move(listener));
}

void Http2ConnectionModel::setFrameListener(Ref<Http2FrameListener> listener) {
  frameListener_ = keep(std::move(listener));
}

template <class Call>
void Http2ConnectionModel::tellListeners(Call call) {
  for (const Kept<Listener>& each : std::vector(listeners_)) {
    if (std::ranges::find(listeners_, each.listener, &Kept<Listener>::listener) == listeners_.end()) continue;
    callAndLog([&] { call(*each.listener); });
  }
}

Ref<Http2Stream> Http2ConnectionModel::add(Http2FrameStream& sessionStream, State state) {
  const int32_t id = sessionStream.id();
  Ref<Http2Stream> stream = streams_[id] = make<Http2Stream>(id, sessionStream, state);
  Side& opener = side(Http2CodecUtil::isOutboundStream(options.isServer, id));
  opener.lastCreated = std::max(opener.lastCreated, id);
  ++opener.active;
  tellListeners([&](Listener& listener) { listener.onStreamAdded(*stream); });
  if (stream->state_ != State::kClosed) tellListeners([&](Listener& listener) { listener.onStreamActive(*stream); });
  return stream;
}

// If the other side has ended too, the session's next event closes the stream.
void Http2ConnectionModel::endSide(Http2Stream& stream, State halfClosed) {
  if (stream.state_ != State::kOpen) return;
  stream.state_ = halfClosed;
  tellListeners([&](Listener& listener) { listener.onStreamHalfClosed(stream); });
}

void Http2ConnectionModel::close(Http2Stream& stream) {
  const auto entry = streams_.find(stream.id());
  if (entry == streams_.end() || std::exchange(stream.state_, State::kClosed) == State::kClosed) return;
  const Ref<Http2Stream> kept = entry->second;
  --side(Http2CodecUtil::isOutboundStream(options.isServer, stream.id())).active;
  stream.unconsumed_ = stream.unconsumedOnWire_ = 0;
  tellListeners([&](Listener& listener) { listener.onStreamClosed(stream); });
  streams_.erase(stream.id());
  tellListeners([&](Listener& listener) { listener.onStreamRemoved(stream); });
  stream.endProperties();
}

Ref<Http2Stream> Http2ConnectionModel::beforeFrame(Http2StreamFrame& frame) {
  const int32_t id = frame.stream()->id();
  Ref<Http2Stream> stream = find(id);
  const auto* headers = frame.as<Http2HeadersFrame>();
  const bool isRefused = remote_.lastKnownByPeer >= 0 && id > remote_.lastKnownByPeer;
  if (!stream && headers != nullptr && options.isServer && !isRefused && !hasEnded_) {
    stream = add(*frame.stream(), headers->isEndStream() ? State::kHalfClosedRemote : State::kOpen);
  }
  if (!stream || stream->resetSent_) return nullptr;
  if (headers != nullptr) countBlock(stream->blocksReceived_, headers->headers());
  return stream;
}

void Http2ConnectionModel::afterFrame(Http2Stream& stream, const Http2StreamFrame& frame) {
  const auto* headers = frame.as<Http2HeadersFrame>();
  const auto* data = frame.as<Http2DataFrame>();
  if (!(headers != nullptr && headers->isEndStream()) && !(data != nullptr && data->isEndStream())) return;
  if (!hasRest_) return endSide(stream, State::kHalfClosedRemote);
  endsAfterRest_ = Ref(stream);
}

void Http2ConnectionModel::noteConnectionFrame(const Http2Frame& frame) {
  if (frame.is<Http2SettingsFrame>()) hasPeerSettings_ = true;
  if (const auto* goAway = frame.as<Http2GoAwayFrame>()) {
    local_.lastKnownByPeer = goAway->lastStreamId();
    tellListeners([&](Listener& listener) {
      listener.onGoAwayReceived(goAway->lastStreamId(), goAway->error(), goAway->content());
    });
  }
}

void Http2ConnectionModel::noteStreamEvent(const Http2FrameStreamEvent& event) {
  const Ref<Http2Stream> stream = find(event.stream->id());
  if (!stream || stream->frameStream_ != event.stream) return;
  if (event.type == Http2FrameStreamEvent::Type::kClosed) return close(*stream);
  const Ref listener(writabilityListener_.listener);
  if (listener && event.type == Http2FrameStreamEvent::Type::kWritability) {
    callAndLog([&] { listener->writabilityChanged(*stream); });
  }
}

void Http2ConnectionModel::noteNotice(const Http2Notice& notice) {
  if (notice.kind == Http2Notice::Kind::kEndSent) {
    if (const Ref<Http2Stream> stream = find(notice.streamId)) endSide(*stream, State::kHalfClosedLocal);
  } else if (notice.kind == Http2Notice::Kind::kGoAwaySent) {
    noteGoAwayWritten(notice.streamId);
    tellListeners([&](Listener& listener) { listener.onGoAwaySent(notice.streamId, notice.error, notice.payload); });
  }
}

void Http2ConnectionModel::noteUpgrade(Http2SessionStream& stream) {
  const Ref<Http2Stream> added = add(stream, stream.state());
  if (!options.isServer) added->blocksSent_ = 1;
}

void Http2ConnectionModel::noteWritten(const Http2Frame& frame) {
  if (const auto* settings = frame.as<Http2SettingsFrame>()) options.settings.copyFrom(settings->settings());
  if (frame.is<Http2GoAwayFrame>()) noteGoAwayWritten(session()->life.lastAccepted());
  const auto* ofStream = frame.as<Http2StreamFrame>();
  if (ofStream == nullptr || !ofStream->stream() || ofStream->stream()->id() <= 0) return;
  Http2FrameStream& sessionStream = *ofStream->stream();
  const auto* headers = frame.as<Http2HeadersFrame>();
  Ref<Http2Stream> stream = find(sessionStream.id());
  if (!stream && headers != nullptr && !options.isServer && sessionStream.id() > local_.lastCreated) {
    stream = add(sessionStream, State::kOpen);
  }
  if (!stream) return;
  if (headers != nullptr) countBlock(stream->blocksSent_, headers->headers());
  if (frame.is<Http2ResetFrame>()) stream->resetSent_ = true;
}

void Http2ConnectionModel::noteGoAwayWritten(int32_t lastStreamId) {
  const int32_t before = remote_.lastKnownByPeer >= 0 ? remote_.lastKnownByPeer : INT32_MAX;
  remote_.lastKnownByPeer = std::clamp(lastStreamId, 0, before);
}

ChannelFuture Http2ConnectionModel::write(const ChannelPromise& given,
                                          const std::function<void(Http2ConnectionModel&)>& body) {
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): a listener may destroy the caller's promise.
  const ChannelPromise promise = given;
  if (hasEnded_) {
    refuseLateWrite(promise, ClosedChannelException("the connection is closed"));
  } else if (handler_ == nullptr || handler_->ctx_ == nullptr) {
    promise.tryFailure(IllegalStateException("the Http2ConnectionHandler is in no pipeline"));
  } else {
    // The application may call this from a task of its own, where nothing else keeps these alive.
    const Ref<Http2ConnectionHandler> handler = *handler_;
    const Ref<ChannelHandlerContext> ctx = *handler_->ctx_;
    assert(ctx->executor().inEventLoop());
    try {
      body(*this);
    } catch (const ClosedChannelException& closed) {
      refuseLateWrite(promise, closed);
    } catch (...) {
      promise.tryFailure(Throwable::current());
    }
    handler->writeAhead(*ctx);
  }
  return promise;
}

void Http2ConnectionModel::submit(Http2Frame& frame, const ChannelPromise& promise) {
  // A listener that has heard of the new stream may have removed the handler.
  if (handler_->ctx_ == nullptr) throw ClosedChannelException("the connection is closed");
  if (handler_->submit(*handler_->ctx_, frame, promise)) noteWritten(frame);
}

Http2Writer& Http2ConnectionModel::writer() const { return handler_->session().writer(); }

Ref<Http2Stream> Http2ConnectionModel::createOwn(int32_t id) {
  const auto refuse = [id](Http2Error error, std::string_view why) {
    throw Http2Exception::streamError(id, error, fmt::format("stream {} cannot open: {}", id, why));
  };
  if (options.isServer) refuse(Http2Error::kProtocolError, "a server opens no streams");
  if (id < 0) refuse(Http2Error::kRefusedStream, "the connection has used up its ids");
  if (id % 2 == 0 || id <= local_.lastCreated)
    refuse(Http2Error::kProtocolError, "its id must be odd, and the highest");
  if (session() == nullptr || session()->life.hasFailed() ||
      nghttp2_session_check_request_allowed(session()->nghttp2.get()) == 0) {
    refuse(Http2Error::kRefusedStream, "the connection takes no new streams");
  }
  const Ref<Http2SessionStream> sessionStream = session()->streams.newStream();
  sessionStream->reserve(id);
  // A listener may remove the handler, which may be that very listener, and which owns this model.
  const Ref<Http2ConnectionHandler> handler(handler_->ctx_ != nullptr ? handler_ : nullptr);
  return add(*sessionStream, State::kOpen);
}

void Http2ConnectionModel::closeIfIdle(Http2Stream& stream) {
  Http2SessionStream& sessionStream = sessionStreamOf(stream);
  if (sessionStream.state() == State::kIdle) session()->streams.close(sessionStream);
}

void Http2ConnectionModel::flush() {
  if (handler_ == nullptr || handler_->ctx_ == nullptr) return;
  const Ref<Http2ConnectionHandler> handler = *handler_;
  handler->Http2SessionHandler::flush(*Ref(handler_->ctx_));
}

void Http2ConnectionModel::continueNextTurn(std::function<void()> rest) {
  ChannelHandlerContext& ctx = *handler_->ctx_;
  hasRest_ = true;
  handler_->continueNextTurn(ctx, [this, &ctx, rest = std::move(rest)] {
    hasRest_ = false;
    Ref<Http2Stream> ended = std::exchange(endsAfterRest_, nullptr);
    if (handler_->hasGivenUp_) return;
    try {
      rest();
      if (ended && !hasRest_) return endSide(*ended, State::kHalfClosedRemote);
      endsAfterRest_ = std::move(ended);
    } catch (...) {
      handler_->reportError(ctx, Throwable::current());
    }
  });
}

void Http2ConnectionModel::change(const std::function<void(Http2SessionState&)>& body) {
  if (session() == nullptr || session()->life.hasFailed()) return;
  body(*session());
  if (handler_->ctx_ == nullptr) return;
  const Ref<Http2ConnectionHandler> handler = *handler_;
  handler->writeAhead(*Ref(handler_->ctx_));
}

void Http2ConnectionModel::widenWindow(int32_t id, int32_t increment) {
  if (increment < 0) throw IllegalArgumentException("a window cannot shrink");
  if (!hasHadHandler_) earlyWindowIncrement_ = std::min<int64_t>(earlyWindowIncrement_ + increment, INT32_MAX);
  change([&](Http2SessionState& state) { state.nghttp2.widenWindow(id, increment); });
}

void Http2ConnectionModel::noteData(Http2Stream& stream, int64_t size, int64_t sizeOnWire) {
  stream.unconsumed_ += size;
  stream.unconsumedOnWire_ += sizeOnWire;
}

bool Http2ConnectionModel::consume(Http2Stream& stream, int32_t size) {
  if (size < 0) throw IllegalArgumentException(fmt::format("{} bytes cannot be consumed", size));
  if (stream.state_ == State::kClosed) return false;
  if (size > stream.unconsumed_) {
    throw Http2Exception::streamError(stream.id(), Http2Error::kInternalError,
                                      fmt::format("{} bytes of stream {} were consumed, but only {} were left", size,
                                                  stream.id(), stream.unconsumed_));
  }
  const int64_t onWire =
      size == stream.unconsumed_ ? stream.unconsumedOnWire_ : stream.unconsumedOnWire_ * size / stream.unconsumed_;
  noteData(stream, -size, -onWire);
  // A peer that has ended the stream has no use for a window.
  const State latest = stream.id() == 0 ? State::kClosed : sessionStreamOf(stream).state();
  if (onWire == 0 || latest == State::kHalfClosedRemote || latest == State::kClosed) return false;
  bool hasQueuedUpdate = false;
  change([&](Http2SessionState& state) {
    const size_t before = state.nghttp2.queuedControlFrames();
    Nghttp2Session::checked(nghttp2_session_consume_stream(state.nghttp2.get(), stream.id(), onWire), "WINDOW_UPDATE");
    hasQueuedUpdate = state.nghttp2.queuedControlFrames() > before;
  });
  return hasQueuedUpdate;
}

}  // namespace netty::internal
