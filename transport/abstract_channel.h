// AbstractChannel, the base of every transport's channels. A subclass supplies the TransportSteps. See Channel for
// ownership and threads.
#pragma once

#include <cstdint>

#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/transport_steps.h"

namespace netty {

class AbstractChannel : public virtual Channel, protected TransportSteps {
 public:
  Ref<Channel> parent() const override { return parent_; }
  SocketAddress localAddress() const override;
  SocketAddress remoteAddress() const override;

 protected:
  // Whether the boundaries between writes mean nothing, so that small writes may be copied together.
  enum class Framing : uint8_t { kMessages, kByteStream };

  explicit AbstractChannel(Ref<Channel> parent = nullptr, Framing framing = Framing::kMessages);

  void setAddresses(SocketAddress local, SocketAddress remote);

  // By default a channel cannot connect, closes when its output is shut down, and logs what no handler took.
  bool doConnect(const SocketAddress& remoteAddress, const SocketAddress& localAddress) override;
  void doShutdownOutput() override;
  void onUnhandledInboundMessage(Message msg) override;
  void onUnhandledInboundException(const Throwable& cause) override;

 private:
  void onPipelineTornDown() final { clearAttributes(); }
  void deallocate() noexcept override;
  internal::ByteMutex& mutex() const { return unsafe().mutex(); }

  const Ref<Channel> parent_;
  SocketAddress localAddress_ ABSL_GUARDED_BY(mutex());
  SocketAddress remoteAddress_ ABSL_GUARDED_BY(mutex());
};

}  // namespace netty
