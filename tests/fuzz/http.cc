// The HTTP/1 decoders. Settings: the three limits of the decoder; 1 for a codec with an aggregator, and its limit; and
// for responses, which requests a codec has sent.
#include "netty_cpp/handler/codec/http/http_client_codec.h"
#include "netty_cpp/handler/codec/http/http_object_aggregator.h"
#include "netty_cpp/handler/codec/http/http_server_codec.h"
#include "netty_cpp/tests/fuzz/http_transcript.h"
#include "netty_cpp/tests/fuzz/targets.h"

namespace netty::fuzz {
namespace {

HttpDecoderConfig pickLimits(Input& input) { return {input.limit(4096), input.limit(8192), input.limit(8192)}; }

template <class Decoder, class Encoder>
void fuzzDecoder(const Input& input, const HttpDecoderConfig& config) {
  const auto describe = [&](Events& events) { return describeHttp(events, config); };
  requireHttpReturns(playEveryWay(adding<Decoder>(config), input, describe), adding<Encoder>(),
                     adding<Decoder>(HttpDecoderConfig{INT32_MAX, INT32_MAX, INT32_MAX}));
}

void fuzzAggregator(const Input& input, const Setup& codec, int32_t limit) {
  const auto setup = [&](ChannelPipeline& pipeline) {
    codec(pipeline);
    pipeline.addLast(make<HttpObjectAggregator>(limit));
  };
  playEveryWay(setup, input, [&](Events& events) { return describeAggregated(events, limit); });
}

}  // namespace

void fuzzHttpRequest(Input input) {
  const HttpDecoderConfig config = pickLimits(input);
  if (!input.flag()) return fuzzDecoder<HttpRequestDecoder, HttpRequestEncoder>(input, config);
  const int32_t limit = input.limit(1024);
  fuzzAggregator(input, adding<HttpServerCodec>(config), limit);
}

void fuzzHttpResponse(Input input) {
  const HttpDecoderConfig config = pickLimits(input);
  if (!input.flag()) return fuzzDecoder<HttpResponseDecoder, HttpResponseEncoder>(input, config);
  const int32_t limit = input.limit(1024);
  std::vector<HttpMethod> methods;
  for (int32_t count = input.pick(4); count > 0; --count) {
    methods.push_back(input.oneOf({HttpMethod::kGet, HttpMethod::kHead, HttpMethod::kConnect}));
  }
  const bool parseInTunnel = input.flag();
  // What becomes of bytes that answer no request depends on when they come, so every response is given a request.
  constexpr size_t kShortestResponse = 16;
  if (!methods.empty()) methods.insert(methods.end(), input.payload().size() / kShortestResponse, HttpMethod::kGet);
  const auto codec = [&](ChannelPipeline& pipeline) {
    pipeline.addLast(make<HttpClientCodec>(config, true, parseInTunnel));
    for (const HttpMethod& method : methods) {
      pipeline.writeAndFlush(make<DefaultFullHttpRequest>(HttpVersion::kHttp11, method, "/"));
    }
  };
  fuzzAggregator(input, codec, limit);
}

}  // namespace netty::fuzz
