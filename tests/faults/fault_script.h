// Seeded faults in the socket calls, the selector and the buffer allocations of one loop. It is installed for as long
// as it lives, so declare it before the group. For the loop's thread.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <string>
#include <utility>

#include "netty_cpp/tests/faults/dice.h"
#include "netty_cpp/transport/nio/selector.h"
#include "netty_cpp/transport/unix/internal/system_calls.h"

namespace netty::test {

class FaultScript final : public internal::SystemCalls {
 public:
  enum class Severity : uint8_t {
    kNone,
    kPassing,  // Short reads and writes, EINTR and EAGAIN, after which nothing may be missing.
    kFatal,    // Also errors, which may end a connection.
  };

  FaultScript() { install(this); }
  FaultScript(const FaultScript&) = delete;
  ~FaultScript() { install(nullptr); }

  void start(uint32_t seed, Severity severity);
  // The system's selectors, but add() and modify() fail as the script says.
  Ref<SelectorProvider> selectorProvider();

  // Throws std::bad_alloc now and then. Every allocation of a buffer asks the script that was started on its thread.
  static void mayFailAllocation();
  // Runs a step whose allocations all succeed.
  template <class Step>
  auto spare(Step step) {
    const bool before = std::exchange(sparing_, true);
    auto result = step();
    sparing_ = before;
    return result;
  }

  // Since start().
  int32_t fatalFaults() const { return fatalFaults_; }
  // How often each has happened in all, such as "send EPIPE" or "recv short".
  const std::map<std::string, int64_t>& tally() const { return tally_; }

  int accept(int fd, internal::NativeAddress& peer) override;
  int connect(int fd, const internal::NativeAddress& peer) override;
  ssize_t recv(int fd, std::span<std::byte> into) override;
  ssize_t send(int fd, std::span<const iovec> pieces) override;
  ssize_t sendfile(int fd, int file, off_t offset, size_t count) override;

 private:
  class FailingSelector;

  // These give an errno, or 0 to go ahead.
  int passingError(const std::string& call, std::initializer_list<int> errors = {EINTR, EAGAIN});
  int fatalError(const std::string& call, std::initializer_list<int> errors, int32_t oneIn);
  size_t shortened(const std::string& call, size_t size);

  Dice dice_{0};
  Severity severity_ = Severity::kNone;
  int32_t fatalFaults_ = 0;
  int32_t allocationsToFail_ = 0;
  bool sparing_ = false;
  std::map<std::string, int64_t> tally_;
};

}  // namespace netty::test
