// Runs an example as its users do.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "netty_cpp/tests/support/raw_socket.h"

namespace netty::test {

class Process {
 public:
  // `program` is a path under examples/.
  Process(const std::string& program, std::vector<std::string> flags);
  Process(const Process&) = delete;
  // Kills it if it is still running.
  ~Process();

  // Its standard input and output.
  const RawSocket& io() const { return io_; }
  bool hasEnded() const { return pid_ == 0; }
  void signal(int signal) const;
  // Waits for it to end, after sending it `signal` unless that is 0. Gives its exit code, or minus the fatal signal.
  int wait(int signal = 0);
  // Its standard error, once it has ended.
  const std::string& errors() const { return errors_; }
  int64_t peakResidentMib() const;

 private:
  pid_t pid_ = 0;
  RawSocket io_;
  RawSocket errorOutput_;
  std::string errors_;
};

// A server on a free port, which must exit with 0 on SIGTERM when it goes out of scope, unless it has been waited for.
class Server : public Process {
 public:
  Server(const std::string& example, const std::string& transport, std::vector<std::string> flags = {});
  ~Server();

  const InetSocketAddress& address() const { return address_; }
  std::string portFlag() const { return "--port=" + std::to_string(address_.getPort()); }
  RawSocket connect() const { return RawSocket::connect(address_); }
  // Skips the check under a sanitizer, whose own memory would swamp it.
  void expectPeakBelowMib(int64_t limit) const;
  void kill();

 private:
  const InetSocketAddress address_;
};

// Its parameter is the value of --transport.
class ExampleTest : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override;
};

}  // namespace netty::test
