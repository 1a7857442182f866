#include "netty_cpp/tests/faults/fault_script.h"

#include <cstring>
#include <memory>
#include <new>
#include <vector>

#include "netty_cpp/buffer/byte_buf.h"
#include "netty_cpp/util/exceptions.h"

// BUILD.bazel has the linker send the calls of BufferSource::allocate() here.
netty::ByteBuf realAllocate(void* source, int32_t capacity,
                            int32_t maxCapacity) __asm__("__real__ZN5netty8internal12BufferSource8allocateEii");
netty::ByteBuf scriptedAllocate(void* source, int32_t capacity,
                                int32_t maxCapacity) __asm__("__wrap__ZN5netty8internal12BufferSource8allocateEii");

netty::ByteBuf scriptedAllocate(void* source, int32_t capacity, int32_t maxCapacity) {
  netty::test::FaultScript::mayFailAllocation();
  return realAllocate(source, capacity, maxCapacity);
}

namespace netty::test {
namespace {

constinit thread_local FaultScript* started = nullptr;

}  // namespace

class FaultScript::FailingSelector final : public Selector {
 public:
  explicit FailingSelector(FaultScript& script) : script_(script) {}

  void add(int fd, uint8_t interest, SelectionKey& key) override {
    failIf(script_.fatalError("register", {ENOSPC}, 20));
    real_->add(fd, interest, key);
  }
  void modify(int fd, uint8_t interest, SelectionKey& key) override {
    failIf(script_.fatalError("modify", {ENOMEM}, 40));
    real_->modify(fd, interest, key);
  }
  void remove(int fd) noexcept override { real_->remove(fd); }
  Selection select(Duration timeout) override {
    // A signal does not always leave a select without events, but this one does.
    return script_.dice_.oneIn(4) && script_.passingError("select", {EINTR}) != 0
               ? Selection{.events = {}, .interrupted = true}
               : real_->select(timeout);
  }
  void wakeup() noexcept override { real_->wakeup(); }

 private:
  static void failIf(int error) {
    if (error != 0) throw IOException("epoll_ctl()", {error, std::generic_category()});
  }

  FaultScript& script_;
  const std::unique_ptr<Selector> real_ = SelectorProvider::provider()->openSelector();
};

void FaultScript::start(uint32_t seed, Severity severity) {
  dice_ = Dice(~seed);
  severity_ = severity;
  fatalFaults_ = allocationsToFail_ = 0;
  started = severity == Severity::kNone ? nullptr : this;
}

void FaultScript::mayFailAllocation() {
  if (started == nullptr || started->sparing_) return;
  // Memory that has run out tends to stay so for a while.
  int32_t& toFail = started->allocationsToFail_;
  if (toFail == 0 && started->fatalError("allocate", {ENOMEM}, 25) != 0) toFail = started->dice_.among({1, 1, 5, 50});
  if (toFail == 0) return;
  --toFail;
  throw std::bad_alloc();
}

Ref<SelectorProvider> FaultScript::selectorProvider() {
  struct Provider final : SelectorProvider {
    explicit Provider(FaultScript& script) : script(script) {}
    std::unique_ptr<Selector> openSelector() override { return std::make_unique<FailingSelector>(script); }
    FaultScript& script;
  };
  return make<Provider>(*this);
}

int FaultScript::passingError(const std::string& call, std::initializer_list<int> errors) {
  if (severity_ == Severity::kNone || !dice_.oneIn(5)) return 0;
  const int error = dice_.among(errors);
  ++tally_[call + " " + strerrorname_np(error)];
  return error;
}

int FaultScript::fatalError(const std::string& call, std::initializer_list<int> errors, int32_t oneIn) {
  if (severity_ != Severity::kFatal || !dice_.oneIn(oneIn)) return 0;
  const int error = dice_.among(errors);
  ++tally_[call + " " + strerrorname_np(error)];
  ++fatalFaults_;
  return error;
}

size_t FaultScript::shortened(const std::string& call, size_t size) {
  if (severity_ == Severity::kNone || size < 2 || dice_.oneIn(2)) return size;
  ++tally_[call + " short"];
  return 1 + dice_.below(dice_.oneIn(2) ? size - 1 : std::min<size_t>(size - 1, 8));
}

int FaultScript::accept(int fd, internal::NativeAddress& peer) {
  if (const int error = passingError("accept", {EINTR, EAGAIN, ECONNABORTED})) return -error;
  if (const int error = fatalError("accept", {EMFILE, ENOBUFS}, 15)) return -error;
  return SystemCalls::accept(fd, peer);
}

int FaultScript::connect(int fd, const internal::NativeAddress& peer) {
  if (const int error = fatalError("connect", {ENOBUFS}, 30)) return -error;
  const int result = SystemCalls::connect(fd, peer);
  // An interrupted connect goes on in the background.
  return result == -EINPROGRESS && passingError("connect", {EINTR}) != 0 ? -EINTR : result;
}

ssize_t FaultScript::recv(int fd, std::span<std::byte> into) {
  if (const int error = passingError("recv")) return -error;
  if (const int error = fatalError("recv", {ECONNRESET, ENOBUFS}, 60)) return -error;
  return SystemCalls::recv(fd, into.first(shortened("recv", into.size())));
}

ssize_t FaultScript::send(int fd, std::span<const iovec> pieces) {
  if (const int error = passingError("send")) return -error;
  if (const int error = fatalError("send", {ECONNRESET, EPIPE, ENOBUFS}, 25)) return -error;
  std::vector<iovec> some(pieces.begin(), pieces.begin() + static_cast<int64_t>(shortened("send", pieces.size())));
  some.back().iov_len = shortened("send", some.back().iov_len);
  return SystemCalls::send(fd, some);
}

ssize_t FaultScript::sendfile(int fd, int file, off_t offset, size_t count) {
  if (const int error = passingError("sendfile")) return -error;
  if (const int error = fatalError("sendfile", {EPIPE}, 25)) return -error;
  return SystemCalls::sendfile(fd, file, offset, shortened("sendfile", count));
}

}  // namespace netty::test
