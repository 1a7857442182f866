#include "netty_cpp/transport/read_pause.h"

#include "netty_cpp/transport/internal/read_gate.h"

namespace netty::internal {

ReadGateClaim::ReadGateClaim(ReadGate& gate, Kind kind, const ChannelHandlerContext* holder, int32_t bytes)
    : holder_(holder), bytes_(bytes), kind_(kind) {
  gate.add(kind, holder, bytes);
  gate_ = Ref(gate).detach();
}

void ReadGateClaim::end() noexcept {
  Ref<ReadGate>::adopt(std::exchange(gate_, nullptr))->remove(kind_, holder_, bytes_);
}

}  // namespace netty::internal
