// The steps of scenarios/socket.txt: one NioSocketChannel, and a plain blocking socket as its peer.

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <cerrno>
#include <cstring>
#include <thread>

#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/tests/conformance/cpp/channel_script.h"
#include "netty_cpp/transport/bootstrap/bootstrap.h"
#include "netty_cpp/transport/bootstrap/server_bootstrap.h"
#include "netty_cpp/transport/nio/nio_event_loop_group.h"
#include "netty_cpp/transport/nio/nio_server_socket_channel.h"
#include "netty_cpp/transport/nio/nio_socket_channel.h"
#include "netty_cpp/transport/unix/file_descriptor.h"

namespace netty::conformance {
namespace {

class Peer {
 public:
  // Takes a free port, on which connections are refused until peer.listen.
  Peer() {
    socklen_t size = sizeof address_;
    check(bind(listener_.intValue(), generic(address_), size));
    check(getsockname(listener_.intValue(), generic(address_), &size));
  }

  int32_t port() const { return ntohs(address_.sin_port); }
  void connectTo(int32_t port) { connection_ = connectedTo(port); }

  void perform(const Step& step) {
    const std::string verb = step.verb();
    const int fd = connection_.intValue();
    if (verb == "refuse") return;
    if (verb == "listen" || verb == "stall") {
      check(listen(listener_.intValue(), 1));
      // The queue holds one more than the backlog. Once it is full, Linux drops further requests.
      while (verb == "stall" && queued_.size() < 2) queued_.push_back(connectedTo(port()));
    } else if (verb == "accept") {
      connection_ = FileDescriptor(check(accept(listener_.intValue(), nullptr, nullptr)));
    } else if (verb == "send") {
      const ByteBuf bytes = ChannelScript::message(step.slice(1));
      check(send(fd, bytes.readableView().data(), bytes.readableBytes(), MSG_NOSIGNAL));
    } else if (verb == "read") {
      std::string bytes(step.integer(1), '\0');
      bytes.resize(check(recv(fd, bytes.data(), bytes.size(), MSG_WAITALL)));
      read_ = "peer got " + ChannelScript::describe(Unpooled::wrappedBuffer(std::move(bytes)));
    } else if (verb == "shutdownOutput") {
      check(shutdown(fd, SHUT_WR));
    } else if (verb == "close" || verb == "reset") {
      if (verb == "reset") setOption(connection_, SOL_SOCKET, SO_LINGER, linger{1, 0});
      connection_.close();
    } else {
      throw BadStep{"unknown step " + step[0]};
    }
  }

  // Traced once the channel has settled, so that its place does not depend on timing.
  void report() {
    if (!read_.empty()) trace(std::exchange(read_, ""));
  }

 private:
  static sockaddr* generic(sockaddr_in& address) { return reinterpret_cast<sockaddr*>(&address); }
  static sockaddr_in loopback(int32_t port) { return {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}}; }

  template <class Result>
  static Result check(Result result) {
    if (result < 0) throw BadStep{std::string("the peer failed: ") + std::strerror(errno)};
    return result;
  }

  static void setOption(const FileDescriptor& fd, int level, int name, auto value) {
    check(setsockopt(fd.intValue(), level, name, &value, sizeof value));
  }

  // An accepted socket inherits the options.
  static FileDescriptor newSocket() {
    FileDescriptor fd(check(socket(AF_INET, SOCK_STREAM, 0)));
    setOption(fd, SOL_SOCKET, SO_RCVTIMEO, timeval{10, 0});
    setOption(fd, IPPROTO_TCP, TCP_NODELAY, 1);
    return fd;
  }

  static FileDescriptor connectedTo(int32_t port) {
    FileDescriptor fd = newSocket();
    sockaddr_in address = loopback(port);
    check(connect(fd.intValue(), generic(address), sizeof address));
    return fd;
  }

  sockaddr_in address_ = loopback(0);
  FileDescriptor listener_ = newSocket();
  FileDescriptor connection_;
  std::vector<FileDescriptor> queued_;
  std::string read_;
};

class SocketFamily final : public ChannelScript {
 public:
  ~SocketFamily() override { stopTracing(); }

  void run(const Step& line) override {
    size_t until = 0;
    while (until < line.size() && line[until] != "until") ++until;
    const Step step = line.slice(0, until);
    if (step.target() == "peer") {
      peer_.perform(step);
    } else if (step[0] == "accept") {
      ServerBootstrap bootstrap;
      bootstrap.group(group_).channel<NioServerSocketChannel>().childHandler(handler("init"));
      const Ref<Channel> server = bootstrap.bind("127.0.0.1", 0).sync().channel();
      peer_.connectTo(InetSocketAddress::parse(server->localAddress().toString()).getPort());
      awaitTrace(Step({"init"}));
    } else if (step[0] == "move") {
      loop_ = &otherGroup_.next();
      loop_->registerChannel(promise(step[1])).await();
    } else {
      loop_->submit([&] { attempt([&] { perform(step); }); }).sync();
    }
    if (until < line.size()) awaitTrace(line.slice(until + 1));
    // A timer, unlike a task, makes the loop poll its sockets first.
    settle([&] { loop_->schedule([] {}, std::chrono::milliseconds(2)).sync(); });
    peer_.report();
  }

 private:
  void perform(const Step& step) override {
    if (step.target() == "peer") return peer_.perform(step);
    if (step[0] == "connect") {
      Bootstrap bootstrap;
      bootstrap.group(group_).channel<NioSocketChannel>().handler(handler("init"));
      connecting_ = bootstrap.connect("127.0.0.1", peer_.port());
      return watch(step[1], connecting_);
    }
    if (step[0] == "otherThread") return std::thread([&] { attempt([&] { perform(step.slice(1)); }); }).join();
    if (step[0] == "cancelConnect") return trace(connecting_.cancel() ? "true" : "false");
    if (step.target() != "socket") return ChannelScript::perform(step);
    const std::string verb = step.verb();
    SocketChannel& socket = *channel().as<SocketChannel>();
    if (verb == "allowHalfClosure") {
      socket.config().setOption(ChannelOption::kAllowHalfClosure, true);
    } else if (verb == "connectTimeout") {
      socket.config().setConnectTimeoutMillis(step.integer(1));
    } else if (verb == "connectAgain") {
      socket.connect(InetSocketAddress("127.0.0.1", peer_.port()), promise(step[1]));
    } else if (verb == "shutdownOutput") {
      socket.shutdownOutput(promise(step[1]));
    } else if (verb == "shutdownInput") {
      socket.shutdownInput(promise(step[1]));
    } else {
      throw BadStep{"unknown step " + step[0]};
    }
  }

  Peer peer_;
  ChannelFuture connecting_;
  NioEventLoopGroup group_{1};
  NioEventLoopGroup otherGroup_{1};
  EventLoop* loop_ = &group_.next();  // The channel's.
};

const bool kSocketRegistered = registerFamily<SocketFamily>("socket");

}  // namespace
}  // namespace netty::conformance
