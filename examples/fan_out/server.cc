// Answers each GET with what several upstreams answer, or with an error at the deadline. The exchanges are in
// fan_out.cc.
#include <chrono>
#include <map>
#include <string>
#include <vector>

#include "absl/flags/flag.h"
#include "netty_cpp/examples/common/example.h"
#include "netty_cpp/examples/fan_out/fan_out.h"
#include "netty_cpp/handler/codec/http/http_object_aggregator.h"
#include "netty_cpp/handler/codec/http/http_server_codec.h"
#include "netty_cpp/handler/codec/http/http_server_keep_alive_handler.h"
#include "netty_cpp/handler/codec/http/http_util.h"
#include "netty_cpp/netty.h"
#include "netty_cpp/transport/coroutine/async_channel.h"
#include "netty_cpp/transport/coroutine/spawn.h"
#include "netty_cpp/transport/coroutine/timing.h"

ABSL_FLAG(std::vector<std::string>, upstreams, {}, "HOST:PORT of each HTTP server to ask, with commas between.");
ABSL_FLAG(int32_t, deadline_ms, 1000, "How long all the upstreams together may take.");
ABSL_FLAG(int32_t, connections, 8, "How many connections each event loop may have to each upstream.");

using namespace netty;
using namespace std::chrono_literals;
using example::Upstream;

namespace {

Ref<FullHttpResponse> newResponse(const HttpResponseStatus& status, const std::string& body) {
  auto response = make<DefaultFullHttpResponse>(HttpVersion::kHttp11, status, Unpooled::copiedBuffer(body));
  response->headers().set(HttpHeaderNames::kContentType, HttpHeaderValues::kTextPlain);
  HttpUtil::setContentLength(*response, response->content().readableBytes());
  return response;
}

Task<Ref<FullHttpResponse>> answer(Ref<FullHttpRequest> request, std::vector<Upstream> upstreams) {
  if (request->decoderResult().isFailure()) {
    const Ref<FullHttpResponse> refusal = newResponse(HttpResponseStatus::kBadRequest, "");
    HttpUtil::setKeepAlive(*refusal, false);
    co_return refusal;
  }
  if (request->method() != HttpMethod::kGet) co_return newResponse(HttpResponseStatus::kNotImplemented, "");
  try {
    const std::chrono::milliseconds deadline(absl::GetFlag(FLAGS_deadline_ms));
    const std::string body = co_await withTimeout(deadline, fanOut(std::move(upstreams), std::string(request->uri())));
    co_return newResponse(HttpResponseStatus::kOk, body);
  } catch (const TimeoutException&) {
    co_return newResponse(HttpResponseStatus::kGatewayTimeout, "");
  } catch (const std::exception& error) {
    fmt::print(stderr, "An upstream failed: {}\n", error.what());
    co_return newResponse(HttpResponseStatus::kBadGateway, "");
  }
}

Task<> serve(AsyncChannel<FullHttpRequest> ch, std::vector<Upstream> upstreams) {
  ch.endInputOnDrain();
  try {
    while (auto request = co_await withTimeout(60s, ch.read())) {
      co_await withTimeout(60s, ch.write(co_await answer(request, upstreams)));
    }
  } catch (const ClosedChannelException&) {  // NOLINT(bugprone-empty-catch): an answer has ended the connection.
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}: {}\n", ch.channel(), error.what());
  }
}

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, "Answers each GET with what all of --upstreams answer.", [] {
    if (absl::GetFlag(FLAGS_upstreams).empty()) throw IllegalArgumentException("--upstreams=HOST:PORT,... is required");
    example::Transport transport;

    // Each loop has pools of its own, so that a request never leaves its thread.
    std::map<EventLoop*, std::vector<Upstream>> upstreams;
    for (EventLoop* loop = &transport.group().next(); !upstreams.contains(loop); loop = &transport.group().next()) {
      for (const std::string& address : absl::GetFlag(FLAGS_upstreams)) {
        upstreams[loop].emplace_back(transport.client(), *loop, InetSocketAddress::parse(address),
                                     absl::GetFlag(FLAGS_connections));
      }
    }

    ServerBootstrap b = transport.server();
    b.childHandler([upstreams](SocketChannel& ch) {
      ch.pipeline().addLast(make<HttpServerCodec>(), make<HttpServerKeepAliveHandler>(),
                            make<HttpObjectAggregator>(65'536));
      spawn(ch.eventLoop(), serve(AsyncChannel<FullHttpRequest>(ch), upstreams.at(&ch.eventLoop())));
    });
    return transport.serve(b);
  });
}
