#include "netty_cpp/handler/codec/quic/quic_events.h"

#include "absl/strings/escaping.h"
#include "netty_cpp/util/format.h"

namespace netty {

std::string QuicConnectionCloseEvent::toString() const {
  const std::string why = reason_.empty() ? "" : ", \"" + absl::CHexEscape(reason_) + "\"";
  return fmt::format("{} error {:#x}{}", applicationClose_ ? "application" : "transport", error_, why);
}

}  // namespace netty
