// QuicStreamChannelBootstrap opens streams on a connection. QuicChannel::newStreamBootstrap() makes one. It is a value
// that keeps the connection valid. Once it is set up, any threads may call create().
#pragma once

#include <utility>

#include "netty_cpp/handler/codec/quic/quic_stream_channel.h"
#include "netty_cpp/transport/bootstrap/abstract_bootstrap.h"

namespace netty {

class QuicStreamChannelBootstrap {
 public:
  explicit QuicStreamChannelBootstrap(QuicChannel& connection);

  // Bidirectional by default.
  QuicStreamChannelBootstrap& type(QuicStreamType type) {
    type_ = type;
    return *this;
  }
  // A handler, which must be sharable to serve more than one stream, or a callable that initializes the channel.
  template <class H>
  QuicStreamChannelBootstrap& handler(H&& handler) {
    handler_ = internal::toHandler(std::forward<H>(handler));
    return *this;
  }
  template <class Key>
  QuicStreamChannelBootstrap& option(const Key& option, typename Key::Argument value) {
    settings_.setOption(option.name(), option.wrap(std::move(value)));
    return *this;
  }
  template <class T>
  QuicStreamChannelBootstrap& attr(AttributeKey<T> key, typename Attribute<T>::Value value) {
    settings_.setAttr(key, std::move(value));
    return *this;
  }

  // The peer hears of the stream with its first bytes. If the peer allows no more streams for now, this fails with a
  // QuicException whose error is kStreamLimitError; a QuicStreamLimitChangedEvent then says when to try again.
  Future<Ref<QuicStreamChannel>> create() const;

 private:
  Ref<QuicStreamChannel> createOnLoop() const;

  Ref<Channel> connection_;
  Ref<ChannelHandler> handler_;
  internal::ChannelSettings settings_;
  QuicStreamType type_ = QuicStreamType::kBidirectional;
};

}  // namespace netty
