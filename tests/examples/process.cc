#include "netty_cpp/tests/examples/process.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "absl/base/config.h"
#include "netty_cpp/transport/io_uring/io_uring.h"
#include "netty_cpp/util/exceptions.h"

namespace netty::test {
namespace {

std::vector<std::string> serverFlags(const std::string& transport, std::vector<std::string> flags) {
  flags.insert(flags.begin(), {"--port=0", "--threads=2", "--transport=" + transport});
  return flags;
}

InetSocketAddress announcedBy(Process& server) {
  constexpr std::string_view kPrefix = "listening on ";
  const std::string line = server.io().receiveLine();
  if (line.starts_with(kPrefix)) return InetSocketAddress::parse(line.substr(kPrefix.size()));
  server.wait();
  throw IllegalStateException("the server did not start: " + line + server.errors());
}

}  // namespace

Process::Process(const std::string& program, std::vector<std::string> flags) {
  flags.insert(flags.begin(), "examples/" + program);
  std::vector<char*> argv(flags.size() + 1);
  std::ranges::transform(flags, argv.begin(), [](std::string& flag) { return flag.data(); });

  // Sockets, which unlike pipes have a timeout.
  const RawSocket listener = RawSocket::listen();
  io_ = RawSocket::connect(listener.address());
  const RawSocket childIo = listener.accept();
  errorOutput_ = RawSocket::connect(listener.address());
  const RawSocket childErrors = listener.accept();

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, childIo.fd(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, childIo.fd(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, childErrors.fd(), STDERR_FILENO);
  const int error = posix_spawn(&pid_, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw IOException(flags[0], {error, std::generic_category()});
}

Process::~Process() {
  if (pid_ != 0) wait(SIGKILL);
}

void Process::signal(int signal) const {
  if (hasEnded()) throw IllegalStateException("the process has ended");
  ::kill(pid_, signal);
}

int Process::wait(int signal) {
  this->signal(signal);
  try {
    errors_ = errorOutput_.receiveAll();
  } catch (const IOException&) {
    ::kill(pid_, SIGKILL);  // It did not end in time.
  }
  int status = 0;
  waitpid(std::exchange(pid_, 0), &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

int64_t Process::peakResidentMib() const {
  std::ifstream status("/proc/" + std::to_string(pid_) + "/status");
  for (std::string word; status >> word;) {
    if (int64_t kib = 0; word == "VmHWM:" && status >> kib) return kib / 1024;
  }
  throw IllegalStateException("the process has ended");
}

Server::Server(const std::string& example, const std::string& transport, std::vector<std::string> flags)
    : Process(example + "/server", serverFlags(transport, std::move(flags))), address_(announcedBy(*this)) {}

Server::~Server() {
  if (hasEnded()) return;
  const int code = wait(SIGTERM);
  EXPECT_EQ(code, 0) << errors();
}

void Server::expectPeakBelowMib(int64_t limit) const {
#if !defined(ABSL_HAVE_ADDRESS_SANITIZER) && !defined(ABSL_HAVE_THREAD_SANITIZER)
  EXPECT_LT(peakResidentMib(), limit);
#endif
}

void Server::kill() { wait(SIGKILL); }

void ExampleTest::SetUp() {
  if (GetParam() == "io_uring" && !IoUring::isAvailable()) GTEST_SKIP() << IoUring::unavailabilityCause();
}

}  // namespace netty::test
