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
#include "netty_cpp/transport/epoll/epoll_event_loop_group.h"
#include "netty_cpp/transport/epoll/epoll_server_socket_channel.h"
#include "netty_cpp/transport/io_uring/io_uring_io_handler.h"
#include "netty_cpp/transport/io_uring/io_uring_server_socket_channel.h"

ABSL_FLAG(std::string, host, "127.0.0.1", "The address to listen on, or to connect to");
ABSL_FLAG(int32_t, port, 8007, "The port; for a server, 0 picks a free one");
ABSL_FLAG(int32_t, threads, 0, "The number of event loops; 0 means two for each processor");
ABSL_FLAG(std::string, transport, "nio", "nio, epoll or io_uring");
ABSL_FLAG(double, drain_seconds, 5, "How long connections get to finish after SIGINT or SIGTERM");
ABSL_FLAG(bool, reuse_port, false, "Lets a new server take the port over while this one drains; not for nio");

namespace example {

using namespace netty;

namespace {

// The kernel goes round all of a ring's buffers, so half as many as usual stay in the cache better.
struct SmallIoUringGroup : MultiThreadIoEventLoopGroup {
  explicit SmallIoUringGroup(int32_t threads)
      : MultiThreadIoEventLoopGroup(threads, IoUringIoHandler::newFactory({.bufferCount = 128})) {}
};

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

template <class Group, class Server, class Client>
void Transport::use() {
  group_ = std::make_unique<Group>(absl::GetFlag(FLAGS_threads));
  server_.group(*group_).channel<Server>();
  client_.group(*group_).channel<Client>();
}

Transport::Transport() {
  const std::string name = absl::AsciiStrToLower(absl::StripAsciiWhitespace(absl::GetFlag(FLAGS_transport)));
  if (name == "nio") {
    use<NioEventLoopGroup, NioServerSocketChannel, NioSocketChannel>();
  } else if (name == "epoll") {
    use<EpollEventLoopGroup, EpollServerSocketChannel, EpollSocketChannel>();
  } else if (name == "io_uring") {
    use<SmallIoUringGroup, IoUringServerSocketChannel, IoUringSocketChannel>();
  } else {
    throw IllegalArgumentException("--transport must be nio, epoll or io_uring, not '" + name + "'");
  }
  if (!(absl::GetFlag(FLAGS_drain_seconds) >= 0)) throw IllegalArgumentException("--drain_seconds must be 0 or more");
  if (absl::GetFlag(FLAGS_reuse_port)) {
    if (name == "nio") throw IllegalArgumentException("--reuse_port needs --transport=epoll or --transport=io_uring");
    server_.option(EpollChannelOption::kSoReuseport, true);
  }
}

Bootstrap Transport::datagram() const {
  if (dynamic_cast<NioEventLoopGroup*>(group_.get()) == nullptr) {
    throw IllegalArgumentException("UDP needs --transport=nio or --transport=epoll");
  }
  return client().channel<NioDatagramChannel>();
}

int Transport::serveBound(const std::function<ChannelFuture()>& bind) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);

  const Ref<Channel> server = bind().sync().channel();
  fmt::print("listening on {}\n", server->localAddress());
  std::fflush(stdout);

  int received = 0;
  sigwait(&signals, &received);
  const std::chrono::duration<double> patience(absl::GetFlag(FLAGS_drain_seconds));
  if (const int32_t cut = drainGracefully(*server, *group_, patience).get(); cut > 0) {
    fmt::print(stderr, "{} connections were still open after --drain_seconds\n", cut);
  }
  group_->shutdownGracefully(std::chrono::milliseconds(100), std::chrono::seconds(5)).sync();
  return 0;
}

}  // namespace example
