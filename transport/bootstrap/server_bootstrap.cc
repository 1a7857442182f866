#include "netty_cpp/transport/bootstrap/server_bootstrap.h"

#include "netty_cpp/transport/bootstrap/internal/server_bootstrap_acceptor.h"
#include "netty_cpp/transport/bootstrap/server_channel_option.h"
#include "netty_cpp/util/exceptions.h"

namespace netty {

ServerBootstrap& ServerBootstrap::group(EventLoopGroup& parentGroup, EventLoopGroup& childGroup) {
  setGroup(group_, parentGroup);
  setGroup(childGroup_, childGroup);
  return *this;
}

void ServerBootstrap::checkComplete() const {
  BootstrapBase::checkComplete();
  if (!childHandler_) throw IllegalStateException("the bootstrap has no child handler: call childHandler()");
  if (settings_.option(ServerChannelOption::kMaxConnections).value_or(0) < 0) {
    throw IllegalArgumentException("MAX_CONNECTIONS must not be negative");
  }
}

void ServerBootstrap::init(Channel& channel) const {
  auto acceptor =
      make<internal::ServerBootstrapAcceptor>(childGroup_ ? childGroup_ : group_, childHandler_, childSettings_,
                                              settings_.option(ServerChannelOption::kMaxConnections).value_or(0));
  channel.pipeline().addLast(makeInitializer([handler = handler_, acceptor = std::move(acceptor)](Channel& ch) {
    if (handler) ch.pipeline().addLast(handler);
    // The acceptor is added in a task, so that it follows whatever `handler` adds as the channel is registered.
    ch.unsafe().invokeLater([&ch, acceptor] { ch.pipeline().addLast(acceptor); });
  }));
}

ServerBootstrapConfig ServerBootstrap::config() const {
  return {commonConfig(), childGroup_ ? childGroup_ : group_, childHandler_, childSettings_};
}

std::string ServerBootstrap::toString() const {
  std::vector<std::string> own;
  if (const ChannelHandler* handler = childHandler_.get())
    own.push_back("childHandler: " + internal::simpleTypeName(typeid(*handler)));
  return describe("ServerBootstrap", std::move(own));
}

}  // namespace netty
