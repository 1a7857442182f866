// ServerBootstrap makes a server channel, and sets up the children that it accepts. See AbstractBootstrap for ownership
// and threads; handler(), option() and attr() are for the server channel itself.
#pragma once

#include <utility>

#include "netty_cpp/transport/bootstrap/abstract_bootstrap.h"
#include "netty_cpp/transport/server_channel.h"

namespace netty {

class ServerBootstrap final : public AbstractBootstrap<ServerBootstrap, ServerChannel> {
 public:
  // `parentGroup` accepts; `childGroup` serves. One group can do both.
  ServerBootstrap& group(EventLoopGroup& parentGroup, EventLoopGroup& childGroup);
  ServerBootstrap& group(EventLoopGroup& both) { return group(both, both); }

  // A sharable handler, or a callable such as `[](SocketChannel& ch) { ... }`, which several threads may run at once.
  template <class H>
  ServerBootstrap& childHandler(H&& handler) {
    childHandler_ = internal::toHandler(std::forward<H>(handler));
    return *this;
  }
  template <class Key>
  ServerBootstrap& childOption(const Key& option, typename Key::Argument value) {
    childSettings_.setOption(option.name(), option.wrap(std::move(value)));
    return *this;
  }
  template <class T>
  ServerBootstrap& childAttr(AttributeKey<T> key, typename Attribute<T>::Value value) {
    childSettings_.setAttr(key, std::move(value));
    return *this;
  }

  ServerBootstrapConfig config() const;
  std::string toString() const;

 private:
  void checkComplete() const override;
  void init(Channel& channel) const override;

  Ref<EventExecutorChooser> childGroup_;
  Ref<ChannelHandler> childHandler_;
  internal::ChannelSettings childSettings_;
};

}  // namespace netty
