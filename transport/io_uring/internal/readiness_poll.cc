#include "netty_cpp/transport/io_uring/internal/readiness_poll.h"

#include <poll.h>

#include <utility>

#include "netty_cpp/transport/socket/internal/socket_core.h"

namespace netty::internal {
namespace {

constexpr uint8_t kOutput = kRoom | kConnection;

}  // namespace

// A single poll reports the socket's present state, so one after another they are level-triggered. But a poll also
// reports hang-ups and errors that nobody asked for, and single polls would then end at once for ever. So a poll that
// was in vain is followed by a multishot one, which reports only changes, until that has found something.
void ReadinessPoll::waitFor(Ring& ring, int fd, uint8_t interests) {
  if (operation_.isInFlight()) {
    if (interests != awaited_ || (isMultishot_ && !wasInVain_)) ring.cancel(operation_);
    return;
  }
  awaited_ = interests;
  isMultishot_ = wasInVain_;
  const uint32_t events =
      POLLERR | ((interests & kInput) != 0 ? POLLIN : 0) | ((interests & kOutput) != 0 ? POLLOUT : 0);
  ring.poll(operation_, fd, events, isMultishot_ ? Ring::Shots::kMany : Ring::Shots::kOne);
}

void ReadinessPoll::record(int32_t result) noexcept {
  if (result > 0) events_ |= result;
}

ReadinessPoll::Readiness ReadinessPoll::take(uint8_t interests) {
  const uint32_t events = std::exchange(events_, 0);
  if (events == 0) return {};
  // After a hang-up or an error, whatever the core tries next finds out what has happened.
  const uint32_t ended = POLLHUP | POLLERR;
  const uint8_t found =
      ((events & (POLLIN | ended)) != 0 ? kInput : 0) | ((events & (POLLOUT | ended)) != 0 ? kOutput : 0);
  const uint8_t ready = found & awaited_ & interests;
  wasInVain_ = ready == 0;
  return {ready, (events & POLLERR) != 0};
}

void ReadinessPoll::end(Ring& ring) {
  ring.end({&operation_});
  events_ = 0;
  wasInVain_ = false;
}

}  // namespace netty::internal
