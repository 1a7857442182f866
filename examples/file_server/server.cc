// Serves the files under --root without copying them through the process. Each request is a line with a path; the
// answer is the line "OK SIZE" and that many bytes, or the line "ERR REASON".
#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <string>

#include "absl/flags/flag.h"
#include "absl/strings/ascii.h"
#include "netty_cpp/examples/common/example.h"
#include "netty_cpp/handler/codec/line_based_frame_decoder.h"
#include "netty_cpp/handler/codec/string_encoder.h"
#include "netty_cpp/handler/flow/flow_control_handler.h"
#include "netty_cpp/netty.h"

ABSL_FLAG(std::string, root, "", "The folder to serve");

using namespace netty;

namespace {

// It asks for the next request only when the last answer has gone, so a connection holds one open file at most.
class FileHandler : public SimpleChannelInboundHandler<ByteBuf> {
 public:
  explicit FileHandler(const FileDescriptor& root) : root_(root) {}

  void channelActive(ChannelHandlerContext& ctx) override { ctx.read(); }

  void channelRead0(ChannelHandlerContext& ctx, ByteBuf& line) override {
    answering_ = true;
    ChannelFuture sent;
    try {
      const Ref<DefaultFileRegion> region = make<DefaultFileRegion>(openUnderRoot(std::string(line.readableView())));
      ctx.write(fmt::format("OK {}\n", region->count()));
      sent = ctx.writeAndFlush(region);
    } catch (const IOException& error) {
      sent = ctx.writeAndFlush(fmt::format("ERR {}\n", error.what()));
    }
    sent.addListener(ctx.pin([this, &ctx](const ChannelFuture& done) {
      answering_ = false;
      if (done.isSuccess()) {
        closeIfFinished(ctx.read());
      } else {
        ctx.close();
      }
    }));
  }

  // A drain can come while requests wait in the FlowControlHandler, and either event while an answer is being sent.
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override {
    ending_ |= event.is<ChannelInputShutdownEvent>() || event.is<ChannelDrainEvent>();
    closeIfFinished(ctx);
  }

  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
    fmt::print(stderr, "{}: {}\n", ctx.channel(), cause);
    ctx.close();
  }

 private:
  // In a task, by when a read() has brought the next request if one was waiting.
  void closeIfFinished(ChannelHandlerContext& ctx) {
    if (!ending_) return;
    ctx.executor().execute(ctx.pin([this, &ctx] {
      if (!answering_) ctx.close();
    }));
  }

  // The kernel keeps the path inside the root, whatever ".." and links it has.
  FileDescriptor openUnderRoot(std::string path) const {
    absl::StripAsciiWhitespace(&path);
    if (path.find('\0') != std::string::npos) throw IOException("the path has a NUL in it");
    const open_how how{.flags = O_RDONLY | O_CLOEXEC | O_NONBLOCK, .mode = 0, .resolve = RESOLVE_BENEATH};
    FileDescriptor file(static_cast<int>(syscall(SYS_openat2, root_.intValue(), path.c_str(), &how, sizeof how)));
    if (file.isOpen()) return file;
    throw IOException(errno == EXDEV ? "the path leaves the root" : std::generic_category().message(errno));
  }

  const FileDescriptor& root_;
  bool answering_ = false;
  bool ending_ = false;
};

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, "Serves the files under --root=FOLDER.", [] {
    const std::string folder = absl::GetFlag(FLAGS_root);
    if (folder.empty()) throw IllegalArgumentException("--root=FOLDER is required");
    const FileDescriptor root(open(folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
    if (const std::error_code code(errno, std::generic_category()); !root.isOpen())
      throw IOException("open(" + folder + ")", code);

    example::Transport transport;
    ServerBootstrap b = transport.server();
    b.childOption(ChannelOption::kAutoRead, false)
        .childOption(ChannelOption::kAllowHalfClosure, true)
        .childHandler([&](SocketChannel& ch) {
          ch.pipeline().addLast(make<LineBasedFrameDecoder>(4096), make<FlowControlHandler>(), make<StringEncoder>(),
                                make<FileHandler>(root));
        });
    return transport.serve(b);
  });
}
