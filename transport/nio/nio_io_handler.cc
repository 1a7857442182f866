#include "netty_cpp/transport/nio/nio_io_handler.h"

#include "netty_cpp/transport/nio/nio_event_loop.h"

namespace netty {

Ref<IoHandlerFactory> NioIoHandler::newFactory(Ref<SelectorProvider> provider) {
  struct Factory final : IoHandlerFactory {
    explicit Factory(Ref<SelectorProvider> provider) : provider(std::move(provider)) {}
    Ref<SingleThreadEventLoop> newEventLoop(const Ref<Executor>& executor) const override {
      return make<NioEventLoop>(executor, provider);
    }

    const Ref<SelectorProvider> provider;
  };
  return make<Factory>(std::move(provider));
}

}  // namespace netty
