#include "netty_cpp/transport/bootstrap/abstract_bootstrap.h"

#include "netty_cpp/transport/bootstrap/internal/claim.h"
#include "netty_cpp/transport/bootstrap/internal/failed_channel.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/internal/channel_future_state.h"
#include "netty_cpp/transport/resolver/default_address_resolver.h"

namespace netty::internal {
namespace {

void closeIfFailed(const ChannelFuture& done) {
  Channel& channel = done.channel();
  if (!done.state()->hasFailed()) return;
  if (channel.isRegistered()) {
    channel.close();
  } else {
    channel.unsafe().closeForcibly(channel.voidPromise());
  }
}

// Calls `use(addresses)` with at least one, or fails the promise.
template <class Use>
void resolve(AddressResolver& resolver, const InetSocketAddress& name, const ChannelPromise& promise, Use use) {
  using Addresses = AddressResolver::Addresses;
  const Promise<Addresses> answer = promise.channel().eventLoop().newPromise<Addresses>();
  answer.addListener([name, promise, use = std::move(use)](const Future<Addresses>& done) {
    if (done.isCancelled()) {
      promise.tryFailure(
          ClosedChannelException("the channel was closed while " + name.getHostString() + " was looked up"));
    } else if (!done.isSuccess()) {
      promise.tryFailure(done.cause());
    } else if (done.get().empty()) {
      promise.tryFailure(UnknownHostException(name.getHostString() + " has no address"));
    } else {
      use({done.get().begin(), done.get().end()});
    }
  });
  addTidyingListener(promise, [answer = Future<Addresses>(answer)](const ChannelFuture& done) {
    // After a lookup that found an address, start() closes the channel if the operation fails.
    if (!answer.isSuccess() || answer.get().empty()) closeIfFailed(done);
  });
  // A resolver may take long, and neither a close nor a group's shutdown should wait for it.
  promise.channel().closeFuture().addListener(
      [answer = Future<Addresses>(answer)](const ChannelFuture&) { answer.cancel(); });
  try {
    resolver.resolveAll(name, answer);
  } catch (...) {
    answer.tryFailure(Throwable::current());
  }
}

}  // namespace

void BootstrapBase::setGroup(Ref<EventExecutorChooser>& slot, EventLoopGroup& group) {
  if (slot) throw IllegalStateException("the bootstrap has a group already");
  slot = group.chooser();
}

AbstractBootstrapConfig BootstrapBase::commonConfig() const {
  return {group_, channelFactory_, localAddress_, settings_, handler_};
}

std::string BootstrapBase::describe(std::string_view name, std::vector<std::string> more) const {
  if (const ChannelHandler* handler = handler_.get())
    more.insert(more.begin(), "handler: " + simpleTypeName(typeid(*handler)));
  if (localAddress_) more.insert(more.begin(), "localAddress: " + localAddress_.toString());
  std::string text;
  for (const std::string& part : more) text += (text.empty() ? "" : ", ") + part;
  return std::string(name) + "(" + text + ")";
}

EventLoop& BootstrapBase::nextEventLoop() const {
  BootstrapBase::checkComplete();
  return *group_->next().as<EventLoop>();
}

void BootstrapBase::checkComplete() const {
  if (!group_) throw IllegalStateException("the bootstrap has no group: call group()");
  if (!channelFactory_) throw IllegalStateException("the bootstrap has no channel class: call channel<T>()");
}

ChannelFuture BootstrapBase::registerChannel() const {
  checkComplete();
  Ref<Channel> channel;
  try {
    channel = channelFactory_();
    if (!channel) throw NullPointerException("the channel factory gave null");
    settings_.applyTo(*channel);
    init(*channel);
  } catch (...) {
    if (!channel) channel = make<FailedChannel>();
    channel->close();
    return channel->newFailedFuture(Throwable::current());
  }
  ChannelFuture registered = nextEventLoop().registerChannel(channel);
  addTidyingListener(registered, &closeIfFailed);
  return registered;
}

namespace {

// The state of a bootstrap's future, whose channel nobody else knows.
class ChannelClaim final : public ChannelFutureState, public Claim {
 public:
  explicit ChannelClaim(Channel& channel) : ChannelFutureState(channel, nullptr, false) {}
  void giveBack() override { channel().close(); }
};

}  // namespace

ChannelFuture BootstrapBase::start(const SocketAddress& address, Operation operation) const {
  if (!address) throw NullPointerException("the address is null");
  ChannelFuture registered = registerChannel();
  if (registered.state()->hasFailed()) return registered;
  const ChannelPromise promise(PromiseHandle::adopt(new ChannelClaim(registered.channel())));

  // The operation runs in a task, so that handlers have had channelRegistered() before they see it.
  auto run = [promise, operation = std::move(operation)](std::vector<SocketAddress> addresses) {
    promise.channel().unsafe().invokeLater([promise, operation, addresses = std::move(addresses)] {
      if (!promise.isDone()) operation(promise, addresses);
      // This listener is added last, so that the caller's listeners hear of a failure before the channel closes.
      addTidyingListener(promise, &closeIfFailed);
    });
  };
  Ref<AddressResolver> resolver;
  std::optional<InetSocketAddress> name = address.as<InetSocketAddress>();
  if (resolves_ && name && name->isUnresolved())
    resolver = resolver_ ? resolver_ : Ref(DefaultAddressResolver::instance());

  registered.addListener([promise, address, name, resolver, run = std::move(run)](const ChannelFuture& done) {
    if (!done.isSuccess()) {
      promise.tryFailure(done.cause());
    } else if (resolver) {
      resolve(*resolver, *name, promise, run);
    } else {
      run({address});
    }
  });
  return promise;
}

ChannelFuture BootstrapBase::bind(const SocketAddress& localAddress) const {
  return start(localAddress, [](const ChannelPromise& promise, const std::vector<SocketAddress>& addresses) {
    promise.channel().bind(addresses.front(), promise);
  });
}

ChannelFuture BootstrapBase::bind() const {
  if (!localAddress_) throw IllegalStateException("the bootstrap has no address to bind: call localAddress()");
  return bind(localAddress_);
}

}  // namespace netty::internal
