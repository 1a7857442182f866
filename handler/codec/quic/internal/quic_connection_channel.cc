#include "netty_cpp/handler/codec/quic/internal/quic_connection_channel.h"

#include <openssl/ssl.h>

#include "absl/cleanup/cleanup.h"
#include "netty_cpp/handler/codec/codec_exceptions.h"
#include "netty_cpp/handler/codec/quic/internal/quic_codec.h"
#include "netty_cpp/handler/codec/quic/internal/quic_stream_child.h"
#include "netty_cpp/handler/ssl/ssl_completion_events.h"
#include "netty_cpp/handler/ssl/ssl_exceptions.h"
#include "netty_cpp/transport/bootstrap/internal/child_channels.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal_logger.h"

namespace netty::internal {
namespace {

// The channels of the streams, of which any may close while another's handlers run.
std::vector<Ref<QuicStreamChild>> childrenOf(QuicConnection& connection) {
  std::vector<Ref<QuicStreamChild>> children;
  for (const Ref<QuicStream>& stream : connection.session().streams().withChannels()) {
    children.emplace_back(stream->channel.cast<QuicStreamChild>());
  }
  return children;
}

const QuicConnectionCloseEvent* peersCloseIn(const Throwable& cause) {
  const auto* closed = cause.as<QuicClosedChannelException>();
  return closed != nullptr && closed->event() ? &*closed->event() : nullptr;
}

}  // namespace

bool QuicConnectionChannel::Config::setOptionValue(std::string_view name, const Message& value) {
  if (name != QuicChannelOption::kQlog.name()) return ChannelConfig::setOptionValue(name, value);
  const MutexLock lock(qlogMutex_);
  qlog_ = QuicChannelOption::kQlog.unwrap(value);
  return true;
}

Message QuicConnectionChannel::Config::getOptionValue(std::string_view name) const {
  if (name != QuicChannelOption::kQlog.name()) return ChannelConfig::getOptionValue(name);
  const MutexLock lock(qlogMutex_);
  return qlog_ ? QuicChannelOption::kQlog.wrap(*qlog_) : Message();
}

QuicConnectionChannel::QuicConnectionChannel(Channel& datagramChannel,
                                             std::shared_ptr<const QuicChildSettings> children)
    : AbstractChannel(datagramChannel), children_(std::move(children)) {
  config_.setAllocator(datagramChannel.alloc());
}

QuicConnectionChannel::~QuicConnectionChannel() = default;

void QuicConnectionChannel::doBind(const SocketAddress& /*localAddress*/) {
  throw UnsupportedOperationException("a QUIC connection cannot be bound; bind its datagram channel");
}

bool QuicConnectionChannel::doConnect(const SocketAddress& remoteAddress, const SocketAddress& /*localAddress*/) {
  if (connection_) throw AlreadyConnectedException("the channel is connected already");
  const Ref<QuicCodec> codec = parent()->pipeline().get<QuicCodec>();
  if (!codec) throw IllegalStateException("the datagram channel has no QUIC codec");
  adopt(*codec->startConnection(*this, remoteAddress));
  isConnecting_ = true;
  return false;
}

bool QuicConnectionChannel::doResetConnect() {
  isConnecting_ = false;
  if (connection_) std::exchange(connection_, nullptr)->close({}, false);
  return true;
}

void QuicConnectionChannel::adopt(QuicConnection& connection) {
  connection_ = connection;
  setAddresses(connection.session().path().local(), connection.session().path().remote());
}

void QuicConnectionChannel::activate() {
  const QuicSession& session = connection_->session();
  engine_ = session.engine();
  peerParameters_ = session.peerParameters().value();
  countAllowedStreams();
  established_ = true;
  std::exchange(isConnecting_, false) ? unsafe().finishConnect({}) : void(pipeline().fireChannelActive());
  if (isOpen()) pipeline().fireUserEventTriggered(SslHandshakeCompletionEvent());
  if (const int32_t length = session.maxDatagramLength(); length >= 0 && isOpen()) {
    pipeline().fireUserEventTriggered(QuicDatagramExtensionEvent(length));
  }
}

void QuicConnectionChannel::countAllowedStreams() {
  for (const QuicStreamType type : {QuicStreamType::kUnidirectional, QuicStreamType::kBidirectional}) {
    allowedStreams_[size_t(type)].store(connection_->session().peerAllowedStreams(type), std::memory_order_release);
  }
}

void QuicConnectionChannel::takeNews() {
  QuicSession& session = connection_->session();
  if (!established_ && session.isEstablished() && isOpen()) activate();
  while (isActive()) {
    Message event = session.takePathEvent();
    if (!event) break;
    if (const auto* moved = event.as<QuicPathEvent::PeerMigrated>()) setAddresses(moved->local(), moved->remote());
    pipeline().fireUserEventTriggered(std::move(event));
  }
  if (isActive()) takeStreamNews();
  if (isActive() && session.takeStreamLimitChange()) {
    countAllowedStreams();
    pipeline().fireUserEventTriggered(QuicStreamLimitChangedEvent());
  }
  if (isActive()) deliverDatagrams();
  if (isActive() && canWriteDatagrams()) {
    awaitsDatagramRoom_ = false;
    unsafe().forceFlush();
  }
}

void QuicConnectionChannel::takeStreamNews() {
  bool hasAccepted = false;
  while (isOpen()) {
    const Ref<QuicStream> stream = connection_->session().streams().nextNews();
    if (!stream) break;
    if (stream->channel) {
      Ref(stream->channel.cast<QuicStreamChild>())->takeNews();
      continue;
    }
    const auto child = make<QuicStreamChild>(*this, *connection_, *stream);
    children_->streamSettings.applyTo(*child);
    hasAccepted = true;
    pipeline().fireChannelRead(Ref<Channel>(child));
  }
  if (hasAccepted) pipeline().fireChannelReadComplete();
}

void QuicConnectionChannel::onUnhandledInboundMessage(Message msg) {
  auto* child = msg.as<QuicStreamChild>();
  if (child == nullptr) return AbstractChannel::onUnhandledInboundMessage(std::move(msg));
  if (!child->isOpen() || child->isRegistered()) return;
  try {
    registerChild(*child, {}, children_->streamHandler);
    if (isDraining()) child->drain();
    child->takeNews();
  } catch (...) {
    pipeline().fireExceptionCaught(Throwable::current());
  }
}

Ref<QuicStreamChannel> QuicConnectionChannel::openStream(QuicStreamType type) {
  unsafe().assertOnLoop();
  if (!isOpen()) throw ClosedChannelException("the connection is closed");
  if (!established_) throw NotYetConnectedException("the connection's handshake is not complete");
  const Ref<QuicStream> stream = connection_->session().streams().open(type);
  countAllowedStreams();
  const auto child = make<QuicStreamChild>(*this, *connection_, *stream);
  if (isDraining()) child->drain();
  return child;
}

void QuicConnectionChannel::drainWithStreams() {
  drain();
  if (!connection_) return;
  for (const Ref<QuicStreamChild>& child : childrenOf(*connection_)) {
    if (child->isOpen() && child->isRegistered()) child->drain();
  }
}

void QuicConnectionChannel::doBeginRead() {
  readPending_ = true;
  if (isActive()) deliverDatagrams();
}

void QuicConnectionChannel::deliverDatagrams() {
  PooledQueue<ByteBuf>& datagrams = connection_->session().receivedDatagrams();
  const auto isWanted = [&] {
    return isOpen() && !datagrams.empty() && (readPending_ || config_.isAutoRead()) && !isReadPaused();
  };
  if (!isWanted() || std::exchange(isDelivering_, true)) return;
  const absl::Cleanup done = [this] { isDelivering_ = false; };
  while (isWanted()) {
    do {
      readPending_ = false;
      pipeline().fireChannelRead(datagrams.takeFront());
    } while (isWanted());
    pipeline().fireChannelReadComplete();
  }
}

void QuicConnectionChannel::filterOutboundMessage(Message& msg) {
  if (msg.as<ByteBuf>() != nullptr) return;
  throw UnsupportedMessageTypeException("a QuicChannel writes ByteBufs as datagrams, and no encoder turned this " +
                                        typeName(msg.type()) + " into one");
}

Throwable QuicConnectionChannel::doWrite(ChannelOutboundBuffer& in) {
  QuicSession& session = connection_->session();
  const int32_t most = session.maxDatagramLength();
  while (Message* msg = in.current()) {
    const ByteBuf& bytes = *msg->as<ByteBuf>();
    if (most < 0) {
      in.remove(UnsupportedOperationException("datagrams need datagram() on the builders of both sides"));
    } else if (bytes.readableBytes() > most) {
      in.remove(
          IllegalArgumentException(fmt::format("a datagram may have {} bytes, not {}", most, bytes.readableBytes())));
    } else if (session.hasEnded() || !session.hasRoomForDatagram()) {
      awaitsDatagramRoom_ = !session.hasEnded();
      unsafe().awaitWritable();
      break;
    } else {
      session.queueDatagram(bytes.copy());
      connection_->sendSoon();
      in.remove();
    }
  }
  return {};
}

bool QuicConnectionChannel::isNoError(bool isOfApplication, int64_t error) const {
  return error == 0 || (isOfApplication && error == noErrorCode_);
}

ChannelFuture QuicConnectionChannel::close(bool applicationClose, int64_t error, const ByteBuf& reason) {
  constexpr size_t kLongestReason = 256;
  const ChannelPromise promise = newPromise();
  auto step = [this, promise,
               farewell = QuicFarewell{applicationClose, checkVarint(error, "an error code"),
                                       std::string(reason.readableView().substr(0, kLongestReason))}] {
    if (!farewell_) {
      farewell_ = farewell;
      if (isActive() && !isNoError(farewell.isOfApplication, farewell.error)) {
        const QuicConnectionCloseEvent told(farewell.isOfApplication, farewell.error, farewell.reason);
        failStreams(QuicClosedChannelException("we have closed the connection with " + told.toString()));
      }
    }
    close(promise);
  };
  eventLoop().inEventLoop() ? step() : unsafe().invokeLater(std::move(step));
  return promise;
}

void QuicConnectionChannel::doClose() {
  if (!open_.exchange(false) || !connection_) return;
  isConnecting_ = false;
  for (const Ref<QuicStreamChild>& child : childrenOf(*connection_)) child->connectionClosed();
  const int64_t noError = noErrorCode_;
  QuicFarewell farewell = farewell_.value_or(QuicFarewell{noError >= 0, std::max<int64_t>(noError, 0), ""});
  const bool waitsForDelivery = isNoError(farewell.isOfApplication, farewell.error);
  connection_->session().receivedDatagrams().clear();
  connection_->close(std::move(farewell), waitsForDelivery);
}

void QuicConnectionChannel::connectionEnded(const QuicEnding& ending) {
  try {
    // What came just before the end is still delivered.
    takeNews();
    if (!established_) return failHandshake(ending);
    timedOut_ = ending.cause.is<QuicTimeoutClosedChannelException>();
    const QuicConnectionCloseEvent* byPeer = peersCloseIn(ending.cause);
    if (isOpen() && (byPeer == nullptr || !isNoError(byPeer->isApplicationClose(), byPeer->error()))) {
      // A bare QuicException would read as a fault of the stream itself.
      const Throwable told = ending.cause.is<ClosedChannelException>()
                                 ? ending.cause
                                 : QuicClosedChannelException(
                                       std::string("the connection has failed: ") + ending.cause.what(), ending.cause);
      failStreams(told);
    }
    if (byPeer != nullptr && isOpen()) pipeline().fireUserEventTriggered(*byPeer);
    if (ending.farewell && isOpen()) pipeline().fireExceptionCaught(ending.cause);
  } catch (...) {
    pipeline().fireExceptionCaught(Throwable::current());  // A handler's executor has shut down.
  }
  unsafe().close(voidPromise());
}

void QuicConnectionChannel::failStreams(const Throwable& cause) {
  for (const Ref<QuicStreamChild>& child : childrenOf(*connection_)) {
    if (child->isRegistered()) child->connectionFailed(cause);
  }
}

void QuicConnectionChannel::failHandshake(const QuicEnding& ending) {
  Throwable cause = ending.cause;
  if (const QuicConnectionCloseEvent* byPeer = peersCloseIn(ending.cause); byPeer != nullptr && isOpen()) {
    pipeline().fireUserEventTriggered(*byPeer);
    if (byPeer->isTlsError()) {
      const char* alert = SSL_alert_desc_string_long(QuicConnectionCloseEvent::extractTlsError(byPeer->error()));
      cause = SSLHandshakeException(fmt::format("the peer has refused the handshake: {}", alert), ending.cause);
    }
  }
  if (isOpen()) pipeline().fireUserEventTriggered(SslHandshakeCompletionEvent(cause));
  std::exchange(isConnecting_, false) ? unsafe().finishConnect(cause) : unsafe().close(voidPromise());
}

// Any peer can break the protocol, so that must not be a way to flood the log.
void QuicConnectionChannel::onUnhandledInboundException(const Throwable& cause) {
  if (!cause.is<IOException>()) return AbstractChannel::onUnhandledInboundException(cause);
  static constexpr InternalLogger kChannelLogger("netty.QuicChannel");
  kChannelLogger.debug("No exceptionCaught() of {} handled {}", static_cast<Channel&>(*this), cause);
}

std::optional<QuicTransportParameters> QuicConnectionChannel::peerTransportParameters() const {
  return established_ ? std::optional(peerParameters_) : std::nullopt;
}

template <class T>
Future<T> QuicConnectionChannel::collect(T (QuicSession::*read)() const) {
  const Promise<T> promise = eventLoop().newPromise<T>();
  auto step = [this, promise, read] { promise.trySuccess(connection_ ? (connection_->session().*read)() : T()); };
  eventLoop().inEventLoop() ? step() : unsafe().invokeLater(std::move(step));
  return promise;
}

Future<QuicConnectionStats> QuicConnectionChannel::collectStats() { return collect(&QuicSession::stats); }

Future<QuicConnectionPathStats> QuicConnectionChannel::collectPathStats() { return collect(&QuicSession::pathStats); }

}  // namespace netty::internal
