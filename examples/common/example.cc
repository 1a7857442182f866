#include "netty_cpp/examples/common/example.h"

#include <sys/resource.h>

#include <csignal>
#include <cstdio>
#include <string>
#include <vector>

#include "absl/flags/flag.h"
#include "absl/flags/parse.h"
#include "absl/flags/usage.h"
#include "absl/flags/usage_config.h"
#include "absl/strings/ascii.h"
#include "netty_cpp/examples/common/transport_kinds.h"
#include "netty_cpp/transport/unix/unix_channel_option.h"

ABSL_FLAG(std::string, host, "127.0.0.1", "The address to listen on, or to connect to");
ABSL_FLAG(int32_t, port, 8007, "The port; for a server, 0 picks a free one");
ABSL_FLAG(int32_t, threads, 0, "The number of event loops; 0 means two for each processor");
ABSL_FLAG(std::string, transport, "nio", "nio; on Linux also epoll or io_uring; on macOS and FreeBSD also kqueue");
ABSL_FLAG(double, drain_seconds, 5, "How long connections get to finish after SIGINT or SIGTERM");
ABSL_FLAG(bool, reuse_port, false, "Lets a new server take the port over while this one drains; not for nio");

namespace example {

using namespace netty;

namespace {

TransportKind chosenTransport() {
  const std::string name = absl::AsciiStrToLower(absl::StripAsciiWhitespace(absl::GetFlag(FLAGS_transport)));
  if (name == "nio") {
    return TransportKind::of<NioEventLoopGroup, NioServerSocketChannel, NioSocketChannel, NioDatagramChannel>("nio");
  }
  const std::vector<TransportKind> kinds = systemTransports();
  std::string choices = "nio";
  for (const TransportKind& kind : kinds) {
    if (kind.name == name) return kind;
    choices += fmt::format("{}{}", &kind == &kinds.back() ? " or " : ", ", kind.name);
  }
  throw IllegalArgumentException(fmt::format("--transport must be {}, not '{}'", choices, name));
}

}  // namespace

int run(int argc, char** argv, std::string_view description, const std::function<int()>& body) {
  absl::SetProgramUsageMessage(std::string(description));
  absl::FlagsUsageConfig usage;
  usage.contains_help_flags = [](absl::string_view file) { return file.find("examples/") != file.npos; };
  absl::SetFlagsUsageConfig(usage);
  const std::vector<char*> rest = absl::ParseCommandLine(argc, argv);

  // Each connection needs a descriptor, and the soft limit is often only 1,024.
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
  try {
    if (rest.size() > 1) throw IllegalArgumentException(fmt::format("'{}' is not a flag; try --help", rest[1]));
    return body();
  } catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return 1;
  }
}

InetSocketAddress address() { return {absl::GetFlag(FLAGS_host), absl::GetFlag(FLAGS_port)}; }

Transport::Transport() {
  const TransportKind kind = chosenTransport();
  canSharePort_ = kind.name != "nio";
  group_ = kind.newGroup(absl::GetFlag(FLAGS_threads));
  server_.group(*group_).channelFactory(kind.newServer);
  client_.group(*group_).channelFactory(kind.newClient);
  datagram_.group(*group_).channelFactory(kind.newDatagram);
  if (!(absl::GetFlag(FLAGS_drain_seconds) >= 0)) throw IllegalArgumentException("--drain_seconds must be 0 or more");
  if (absl::GetFlag(FLAGS_reuse_port)) {
    if (!canSharePort_) throw IllegalArgumentException("--reuse_port needs a --transport other than nio");
    server_.option(UnixChannelOption::kSoReuseport, true);
  }
}

int Transport::serveBound(const std::function<ChannelFuture()>& bind, const std::function<void()>& onceListening) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  if (onHangUp_) sigaddset(&signals, SIGHUP);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);

  servers_.emplace_back(bind().sync().channel());
  fmt::print("listening on {}\n", localAddress());
  onceListening();
  std::fflush(stdout);

  for (int received = 0; sigwait(&signals, &received) == 0 && received == SIGHUP;) onHangUp_();
  const std::chrono::duration<double> patience(absl::GetFlag(FLAGS_drain_seconds));
  std::vector<Future<int32_t>> drains;
  for (const Ref<Channel>& server : std::exchange(servers_, {}))
    drains.push_back(drainGracefully(*server, *group_, patience));
  int32_t cut = 0;
  for (const Future<int32_t>& drain : drains) cut += drain.get();
  if (cut > 0) fmt::print(stderr, "{} connections were still open after --drain_seconds\n", cut);
  group_->shutdownGracefully(std::chrono::milliseconds(100), std::chrono::seconds(5)).sync();
  return 0;
}

}  // namespace example
