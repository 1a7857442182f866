// ReadinessPoll waits on a Ring for what a socket core is interested in, as a level-triggered selector would. It is
// part of its channel, and for the loop's thread.
#pragma once

#include <cstdint>

#include "netty_cpp/transport/io_uring/internal/ring.h"

namespace netty::internal {

class ReadinessPoll {
 public:
  struct Readiness {
    uint8_t ready = 0;  // A set of Interests.
    bool hasError = false;
  };

  // `owner` must pass the poll's results to record().
  explicit ReadinessPoll(Operation::Owner& owner) : operation_(owner) {}

  // Starts to wait for these interests, and for errors. If an earlier poll has to end first, its end is a result, after
  // which the owner calls this again.
  void waitFor(Ring& ring, int fd, uint8_t interests);
  void record(int32_t result) noexcept;
  // What has been recorded since the last call, as far as the core is still interested in it.
  Readiness take(uint8_t interests);
  void end(Ring& ring);

 private:
  Operation operation_;
  uint32_t events_ = 0;
  uint8_t awaited_ = 0;
  bool isMultishot_ = false;
  bool wasInVain_ = false;
};

}  // namespace netty::internal
