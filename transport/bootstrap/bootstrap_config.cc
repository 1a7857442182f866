#include "netty_cpp/transport/bootstrap/bootstrap_config.h"

#include "netty_cpp/util/exceptions.h"

namespace netty {

EventLoopGroupView AbstractBootstrapConfig::viewOf(const Ref<EventExecutorChooser>& group) {
  if (!group) throw IllegalStateException("the bootstrap has no group: call group()");
  return EventLoopGroupView(group);
}

}  // namespace netty
