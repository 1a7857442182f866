// Http2StreamChannelBootstrap opens streams on a client's connection, which must have an Http2MultiplexHandler.
//
//   Ref<Http2StreamChannel> stream = Http2StreamChannelBootstrap(*connection).handler(make<Mine>()).open().get();
//   stream->writeAndFlush(make<DefaultHttp2HeadersFrame>(headers, /*endStream=*/true));
//
// It is a value that keeps the connection valid. Once it is set up, any threads may call open().
#pragma once

#include <utility>

#include "netty_cpp/handler/codec/http2/http2_stream_channel.h"
#include "netty_cpp/transport/bootstrap/abstract_bootstrap.h"

namespace netty {

class Http2StreamChannelBootstrap {
 public:
  explicit Http2StreamChannelBootstrap(Ref<Channel> connection) : connection_(std::move(connection)) {}

  // A handler, which must be sharable to serve more than one stream, or a callable that initializes the channel.
  template <class H>
  Http2StreamChannelBootstrap& handler(H&& handler) {
    handler_ = internal::toHandler(std::forward<H>(handler));
    return *this;
  }
  template <class Key>
  Http2StreamChannelBootstrap& option(const Key& option, typename Key::Argument value) {
    settings_.setOption(option.name(), option.wrap(std::move(value)));
    return *this;
  }
  template <class T>
  Http2StreamChannelBootstrap& attr(AttributeKey<T> key, typename Attribute<T>::Value value) {
    settings_.setAttr(key, std::move(value));
    return *this;
  }

  // The peer hears of the stream with its first headers.
  Future<Ref<Http2StreamChannel>> open() const;

 private:
  Ref<Http2StreamChannel> openOnLoop() const;

  Ref<Channel> connection_;
  Ref<ChannelHandler> handler_;
  internal::ChannelSettings settings_;
};

}  // namespace netty
