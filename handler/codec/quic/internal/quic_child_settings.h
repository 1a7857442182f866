// What a server's builder and a client's bootstrap give to each connection, and to each stream that the peer opens.
#pragma once

#include <utility>

#include "netty_cpp/transport/bootstrap/abstract_bootstrap.h"

namespace netty::internal {

struct QuicChildSettings {
  Ref<ChannelHandler> handler;
  ChannelSettings settings;
  Ref<ChannelHandler> streamHandler;
  ChannelSettings streamSettings;
};

// A handler must be sharable if it serves several channels. It may also be a callable that initializes the channel.
template <class Self>
class QuicChildSettingsApi {
 public:
  template <class H>
  Self& handler(H&& handler) {
    children_.handler = toHandler(std::forward<H>(handler));
    return static_cast<Self&>(*this);
  }
  template <class Key>
  Self& option(const Key& option, typename Key::Argument value) {
    children_.settings.setOption(option.name(), option.wrap(std::move(value)));
    return static_cast<Self&>(*this);
  }
  template <class T>
  Self& attr(AttributeKey<T> key, typename Attribute<T>::Value value) {
    children_.settings.setAttr(key, std::move(value));
    return static_cast<Self&>(*this);
  }

  template <class H>
  Self& streamHandler(H&& handler) {
    children_.streamHandler = toHandler(std::forward<H>(handler));
    return static_cast<Self&>(*this);
  }
  template <class Key>
  Self& streamOption(const Key& option, typename Key::Argument value) {
    children_.streamSettings.setOption(option.name(), option.wrap(std::move(value)));
    return static_cast<Self&>(*this);
  }
  template <class T>
  Self& streamAttr(AttributeKey<T> key, typename Attribute<T>::Value value) {
    children_.streamSettings.setAttr(key, std::move(value));
    return static_cast<Self&>(*this);
  }

 protected:
  QuicChildSettings children_;
};

}  // namespace netty::internal
