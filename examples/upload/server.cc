// Stores the files of each POST /upload in --root. The handler is in upload_handler.cc.
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <string>
#include <vector>

#include "absl/flags/flag.h"
#include "netty_cpp/concurrent/default_event_executor_group.h"
#include "netty_cpp/examples/common/example.h"
#include "netty_cpp/examples/upload/upload_handler.h"
#include "netty_cpp/handler/codec/http/cors/cors_handler.h"
#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/http_server_codec.h"
#include "netty_cpp/handler/codec/http/http_server_expect_continue_handler.h"
#include "netty_cpp/handler/codec/http/http_server_keep_alive_handler.h"
#include "netty_cpp/handler/timeout/read_timeout_handler.h"
#include "netty_cpp/netty.h"

ABSL_FLAG(std::string, root, "", "The folder that gets the files");
ABSL_FLAG(int64_t, max_bytes, netty::HttpPostDecoderConfig().maxBodySize, "The most bytes of one request's body");
ABSL_FLAG(std::vector<std::string>, cors_origins, {},
          "Other sites whose scripts may upload and read the answer, as SCHEME://HOST[:PORT] with commas between");

using namespace netty;

namespace {

example::UploadSettings settingsFromFlags() {
  const std::string root = absl::GetFlag(FLAGS_root);
  struct stat status{};
  if (::stat(root.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) || ::access(root.c_str(), W_OK | X_OK) != 0) {
    throw IllegalArgumentException(fmt::format("--root must name a folder that can be written, not '{}'", root));
  }
  if (absl::GetFlag(FLAGS_max_bytes) < 1) throw IllegalArgumentException("--max_bytes must be positive");
  // With the temporary files in the same folder, storing one copies nothing.
  const auto factory = make<DefaultHttpDataFactory>();
  factory->setBaseDir(root);
  return {root, factory, {.maxBodySize = absl::GetFlag(FLAGS_max_bytes)}};
}

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, "Stores the files of each POST /upload in --root, and serves a form at /.", [] {
    const example::UploadSettings settings = settingsFromFlags();
    const CorsConfig cors = CorsConfigBuilder::forOrigins(absl::GetFlag(FLAGS_cors_origins))
                                .allowedRequestHeaders(HttpHeaderNames::kXRequestedWith)
                                .build();
    DefaultEventExecutorGroup diskThreads(4);
    example::Transport transport;
    ServerBootstrap b = transport.server();
    b.childOption(ChannelOption::kAllowHalfClosure, true).childHandler([&](SocketChannel& ch) {
      // Larger pieces mean fewer writes to the disk.
      ch.pipeline()
          .addLast(make<ReadTimeoutHandler>(std::chrono::seconds(90)),
                   make<HttpServerCodec>(HttpDecoderConfig{.maxChunkSize = 64 * 1024}),
                   make<HttpServerKeepAliveHandler>(), make<HttpServerExpectContinueHandler>(), make<CorsHandler>(cors))
          .addLast(diskThreads, make<example::UploadHandler>(settings));
    });
    return transport.serve(b);
  });
}
