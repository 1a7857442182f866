// The fuzz targets. Each takes any input, and throws if the library does something wrong with it. To add one, list it
// here and give it a corpus/NAME.txt.
#pragma once

#include <string_view>

#include "netty_cpp/tests/fuzz/input.h"

namespace netty::fuzz {

void fuzzAddresses(Input input);
void fuzzClientHello(Input input);
void fuzzCookies(Input input);
void fuzzDns(Input input);
void fuzzForms(Input input);
void fuzzFramers(Input input);
void fuzzHAProxy(Input input);
void fuzzHttp2(Input input);
void fuzzHttp3(Input input);
void fuzzHttpRequest(Input input);
void fuzzHttpResponse(Input input);
void fuzzJson(Input input);
void fuzzLz4(Input input);
void fuzzMqtt(Input input);
void fuzzPem(Input input);
void fuzzProxy(Input input);
void fuzzQueryString(Input input);
void fuzzRedis(Input input);
void fuzzResolverFiles(Input input);
void fuzzSnappy(Input input);
void fuzzSocks(Input input);
void fuzzStomp(Input input);
void fuzzTls(Input input);
void fuzzWebSocket(Input input);

struct Target {
  std::string_view name;
  void (*run)(Input input);
};

// HTTP/3 needs --config=quic, so it has programs of its own.
#ifdef NETTY_FUZZ_HTTP3
constexpr Target kTargets[] = {{"http3", fuzzHttp3}};
#else
constexpr Target kTargets[] = {
    {"addresses", fuzzAddresses},
    {"client_hello", fuzzClientHello},
    {"cookies", fuzzCookies},
    {"dns", fuzzDns},
    {"forms", fuzzForms},
    {"framers", fuzzFramers},
    {"haproxy", fuzzHAProxy},
    {"http2", fuzzHttp2},
    {"http_request", fuzzHttpRequest},
    {"http_response", fuzzHttpResponse},
    {"json", fuzzJson},
    {"lz4", fuzzLz4},
    {"mqtt", fuzzMqtt},
    {"pem", fuzzPem},
    {"proxy", fuzzProxy},
    {"query_string", fuzzQueryString},
    {"redis", fuzzRedis},
    {"resolver_files", fuzzResolverFiles},
    {"snappy", fuzzSnappy},
    {"socks", fuzzSocks},
    {"stomp", fuzzStomp},
    {"tls", fuzzTls},
    {"websocket", fuzzWebSocket},
};
#endif

}  // namespace netty::fuzz
