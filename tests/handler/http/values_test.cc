#include "netty_cpp/handler/codec/http/absolute_uri.h"
#include "netty_cpp/handler/codec/http/char_sequence_value_converter.h"
#include "netty_cpp/handler/codec/http/client_cookie_decoder.h"
#include "netty_cpp/handler/codec/http/client_cookie_encoder.h"
#include "netty_cpp/handler/codec/http/date_formatter.h"
#include "netty_cpp/handler/codec/http/http_util.h"
#include "netty_cpp/handler/codec/http/query_string_decoder.h"
#include "netty_cpp/handler/codec/http/query_string_encoder.h"
#include "netty_cpp/handler/codec/http/server_cookie_decoder.h"
#include "netty_cpp/handler/codec/http/server_cookie_encoder.h"
#include "netty_cpp/tests/handler/http/http_probe.h"
#include "netty_cpp/util/socket_address.h"

namespace netty::test {
namespace {

using Strings = std::vector<std::string>;

TEST(AsciiStringTest, AssignLeavesCopiesTheirText) {
  AsciiString text = AsciiString::cached("borrowed");
  for (const size_t size : {5, 5, 6, 4, 0, 20, 21, 900, 901, 3}) {
    const std::string next(size, static_cast<char>('a' + size % 26));
    text.assign(next);
    EXPECT_EQ(text, next);
  }
  const AsciiString copy = text;
  text.assign("xyz");
  EXPECT_EQ(copy, "ddd");
  text.assign(text.view().substr(1));
  EXPECT_EQ(text, "yz");
}

TEST(AsciiStringTest, IgnoresTheCaseOfAsciiLettersOnly) {
  for (size_t size = 1; size <= 17; ++size) {
    for (size_t at = 0; at < size; ++at) {
      for (int byte = 0; byte < 256; ++byte) {
        std::string a(size, 'q'), b(size, 'Q');
        a[at] = static_cast<char>(byte);
        b[at] = static_cast<char>(byte ^ 0x20);
        const bool isLetter = (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z';
        ASSERT_EQ(AsciiString::contentEqualsIgnoreCase(a, b), isLetter) << size << " " << at << " " << byte;
      }
    }
  }
}

TEST(HttpHeadersTest, KeepsOrderAndMatchesNamesInAnyCase) {
  HttpHeaders headers;
  headers.add("Ab", " 1 ").add("C", "x, Y").addInt("aB", INT64_MIN).add("Abc", "a:b");
  EXPECT_EQ(headers.get("AB"), "1");
  EXPECT_EQ(headers.get("A", "none"), "none");
  EXPECT_FALSE(headers.contains("Abc: a"));
  EXPECT_EQ(headers.getInt("ab"), 1);
  EXPECT_EQ(headers.getInt("c", 7), 7);
  EXPECT_THAT(headers.getAll("ab"), testing::ElementsAre("1", "-9223372036854775808"));
  EXPECT_EQ(headers.names(), (Strings{"Ab", "C", "Abc"}));
  EXPECT_EQ(headers.size(), 4);
  EXPECT_TRUE(headers.containsValue("c", "y", true));
  EXPECT_FALSE(headers.containsValue("c", "y", false));
  EXPECT_FALSE(headers.contains("c", "x", true));
  EXPECT_FALSE(HttpHeaders().add("Hose", "h").contains("host"));
  EXPECT_TRUE(HttpHeaders().add("A", "1").add("HOST", "h").remove("a").contains("Host"));
  EXPECT_EQ(headers.set("ab", "2").remove("ABC").toString(), "C: x, Y\nab: 2");
  EXPECT_EQ(headers.setAll(HttpHeaders().add("c", "3")).toString(), "ab: 2\nc: 3");
}

TEST(HttpHeadersTest, CopiesValuesAndLoopsOutliveChanges) {
  HttpHeaders headers;
  const std::string value(600, 'v');
  const HttpHeaders before = headers.add("A", value);
  const AsciiString kept = *headers.get("A");
  for (const auto [name, text] : headers) headers.clear().add("B", "1").add(name, text.substr(0, 1));
  EXPECT_EQ(headers.add(headers).wireText(), repeat("B: 1\r\nA: v\r\n", 2));
  EXPECT_EQ(before.toString(), "A: " + value);
  EXPECT_EQ(AsciiString(kept), value);
}

TEST(HttpHeadersTest, GrowsWithoutDisturbingCopiesOrItsOwnArguments) {
  HttpHeaders headers;
  headers.add("N", "value");
  for (size_t count = 1; count < 200; ++count) {
    const HttpHeaders copy = count % 50 == 0 ? headers : HttpHeaders();
    headers.add(headers.wireText().substr(0, 1), headers.wireText().substr(3, 5));
    ASSERT_EQ(headers.wireText(), repeat("N: value\r\n", count + 1));
    ASSERT_EQ(copy.size(), count % 50 == 0 ? count : 0);
  }
}

TEST(HttpHeadersTest, ConstantNamesActLikeTheirText) {
  constexpr HttpHeaderName kOwn("X-Own");
  HttpHeaders headers;
  headers.add(kOwn, " a, b ").addInt(HttpHeaderNames::kHost, 1).setInt(HttpHeaderNames::kHost, 2);
  EXPECT_TRUE(headers.contains("x-own") && headers.contains(kOwn) && headers.containsValue(kOwn, "b", false));
  EXPECT_FALSE(headers.contains(HttpHeaderName("X-Owl")));
  EXPECT_THROW(headers.add(kOwn, "a\r\nb"), IllegalArgumentException);
  EXPECT_THROW(headers.set(HttpHeaderNames::kAge, "a\n"), IllegalArgumentException);
  EXPECT_EQ(headers.set(kOwn, "c").toString(), "host: 2\nX-Own: c");
  const HttpHeaders taken = std::move(headers);
  EXPECT_FALSE(headers.contains(HttpHeaderNames::kHost));  // NOLINT(bugprone-use-after-move)
}

TEST(HttpHeadersTest, AConstantNameCannotBeChangedThroughAView) {
  static_assert(!std::is_convertible_v<HttpHeaderName&, std::string_view&>);
  static_assert(!std::is_assignable_v<HttpHeaderName&, std::string_view>);
  const HttpHeaderName name = HttpHeaderNames::kHost;
  EXPECT_TRUE(name == HttpHeaderNames::kHost && name == "host" && std::string("host") == name);
  EXPECT_NE(name, HttpHeaderNames::kAge);
  EXPECT_EQ(fmt::format("{}", name), "host");
}

TEST(HttpMessageTest, LineBreaksAreRefusedWhereverTheyAreSet) {
  const Ref<FullHttpRequest> request = requestOf(HttpMethod::kGet);
  request->headers().add("A", "1");
  for (const char bad : {'\r', '\n', '\0'}) {
    for (size_t at = 0; at <= 17; ++at) {
      const std::string text = std::string(17, 'x').insert(at, 1, bad);
      EXPECT_THROW(request->headers().add(text, "1"), IllegalArgumentException);
      EXPECT_THROW(request->headers().set("A", text), IllegalArgumentException);
      EXPECT_THROW(request->trailingHeaders().add("A", text), IllegalArgumentException);
      EXPECT_THROW(request->setUri(text), IllegalArgumentException);
      EXPECT_THROW(requestOf(HttpMethod::kGet, text), IllegalArgumentException);
      EXPECT_THROW(HttpMethod::valueOf(text), IllegalArgumentException);
      EXPECT_THROW(HttpResponseStatus::valueOf(200, text), IllegalArgumentException);
    }
  }
  EXPECT_THROW(request->setUri("/a b"), IllegalArgumentException);
  EXPECT_THROW(HttpVersion::valueOf("HTTP/1.1\r\n"), IllegalArgumentException);
  EXPECT_EQ(HttpProbe(make<HttpRequestEncoder>()).send(request), "GET / HTTP/1.1\r\nA: 1\r\n\r\n");
}

TEST(HttpMessageTest, MethodsAndStatusesAreValues) {
  EXPECT_EQ(HttpMethod("PATCH"), HttpMethod::kPatch);
  EXPECT_NE(HttpMethod("get"), HttpMethod::kGet);
  EXPECT_EQ(HttpResponseStatus(404, "Gone fishing"), HttpResponseStatus::kNotFound);
  EXPECT_EQ(fmt::format("{}", HttpResponseStatus::valueOf(499)), "499 Client Error (499)");
  EXPECT_THROW(HttpResponseStatus::valueOf(1000), IllegalArgumentException);
}

TEST(HttpMessageTest, RetainingAFullMessageGivesItsOwnHeadersAndIndexes) {
  const Message original = responseOf("hi");
  const Ref<FullHttpResponse> other = original.retain().take<FullHttpResponse>();
  EXPECT_EQ(other->content().readSlice(2).readableView(), "hi");
  EXPECT_EQ(other->headers().add("A", "1").size(), 2);
  EXPECT_EQ(original.as<FullHttpResponse>()->headers().size(), 1);
  EXPECT_EQ(original.as<FullHttpResponse>()->content().readableView(), "hi");
}

TEST(AbsoluteUriTest, FindsEachPart) {
  const auto partsOf = [](std::string_view text) -> std::string {
    const std::optional<AbsoluteUri> uri = AbsoluteUri::tryParse(text);
    return uri ? fmt::format("{} {} {} {}", uri->scheme, uri->userInfo.value_or("-"), uri->authority, uri->target())
               : "";
  };
  EXPECT_EQ(partsOf("HTTP://u:p@x@[::1]:80/a@b?c=/#d"), "HTTP u:p@x [::1]:80 /a@b?c=/");
  EXPECT_EQ(partsOf("a+1://h?x=/@y"), "a+1 - h /?x=/@y");
  EXPECT_EQ(partsOf("http://h#@evil/"), "http - h /");
  for (const char* other : {"", "*", "h:443", "/r/http://h", "a?x=http://h", "a#://h", "1a://h", "://h", "http:/h"}) {
    EXPECT_EQ(partsOf(other), "") << other;
  }
  EXPECT_TRUE(AbsoluteUri::tryParse("HTTP://h").value().hasScheme("http"));
}

TEST(HttpUtilTest, EditsOnlyItsOwnPartOfAHeader) {
  DefaultHttpResponse response(HttpVersion::kHttp10, HttpResponseStatus::kOk);
  response.headers().add("Connection", "upgrade, close").add("Transfer-Encoding", "gzip").addInt("Content-Length", 3);
  EXPECT_EQ(HttpUtil::getContentLength(response), 3);
  HttpUtil::setKeepAlive(response, true);
  HttpUtil::setTransferEncodingChunked(response, true);
  EXPECT_EQ(response.headers().toString(), "connection: upgrade, keep-alive\ntransfer-encoding: gzip, chunked");
  EXPECT_TRUE(HttpUtil::isKeepAlive(response));
  EXPECT_THROW(HttpUtil::getContentLength(response), IllegalArgumentException);
  response.headers().add("Content-Type", "text/html ; a=b; Charset=\"utf-8\"");
  EXPECT_EQ(HttpUtil::getMimeType(response), "text/html");
  EXPECT_EQ(HttpUtil::getCharsetAsSequence(response), "utf-8");
}

TEST(QueryStringTest, Decodes) {
  using Parameters = QueryStringDecoder::Parameters;
  const QueryStringDecoder query("/a+b%2fc?n=1&&n=%C3%a9+x;flag&e=&=k&eq=a=b#n=3");
  EXPECT_EQ(query.path(), "/a+b/c");
  EXPECT_EQ(query.rawPath(), "/a+b%2fc");
  EXPECT_EQ(query.parameters(),
            (Parameters{{"n", {"1", "é x"}}, {"flag", {""}}, {"e", {""}}, {"k", {""}}, {"eq", {"a=b"}}}));
  EXPECT_EQ(QueryStringDecoder("/a#b?c").rawQuery(), "");
  EXPECT_EQ(QueryStringDecoder("a=1;2&b=?&", false, 2, true).parameters(), (Parameters{{"a", {"1;2"}}, {"b", {"?"}}}));
  EXPECT_EQ(QueryStringDecoder("?" + repeat("a&", 1024)).parameters().at("a").size(), 1024);
  EXPECT_THAT([] { QueryStringDecoder("?" + repeat("a&", 1025)).parameters(); },
              testing::ThrowsMessage<IllegalArgumentException>(HasSubstr("more than 1024 parameters")));
  for (const char* bad : {"%", "%4", "%4g", "%+4", "%-4"})
    EXPECT_THROW(QueryStringDecoder::decodeComponent(bad), IllegalArgumentException);
}

TEST(QueryStringTest, EveryByteSurvivesEncoding) {
  EXPECT_EQ(QueryStringEncoder("/p?x").addParam("a b", "é&~").addParam("flag", std::nullopt).toString(),
            "/p?x&a%20b=%C3%A9%26~&flag");
  std::string all;
  for (int byte = 0; byte < 256; ++byte) all += static_cast<char>(byte);
  const auto request = requestOf(HttpMethod::kGet, QueryStringEncoder("/").addParam(all, all).toString());
  EXPECT_EQ(QueryStringDecoder(request->uri()).parameters().at(all), Strings{all});
}

TEST(DateFormatterTest, ReadsThreeFormsAndWritesOne) {
  const std::chrono::sys_seconds time(std::chrono::seconds(784'111'777));
  EXPECT_EQ(DateFormatter::format(time), "Sun, 06 Nov 1994 08:49:37 GMT");
  for (const char* text :
       {"Sun, 06 Nov 1994 08:49:37 GMT", "Sunday, 06-Nov-94 08:49:37 GMT", "Sun Nov  6 08:49:37 1994"}) {
    EXPECT_TRUE(DateFormatter::parseHttpDate(text) == time) << text;
  }
  for (const char* text :
       {"", "0", "31 Feb 2020 00:00:00", "06 Nov 1994 08:60:00", "06 Nov 1600 08:49:37", "06 Nov 1994 08:49"}) {
    EXPECT_FALSE(DateFormatter::parseHttpDate(text).has_value()) << text;
  }
}

TEST(CookieTest, AServersCookieReachesAClientWhole) {
  Cookie cookie("id", "a=b");
  cookie.setWrap(true);
  cookie.setMaxAge(INT64_MAX);
  cookie.setPath("/p");
  cookie.setDomain("example.org");
  cookie.setSecure(true);
  cookie.setHttpOnly(true);
  cookie.setSameSite(Cookie::SameSite::kStrict);
  cookie.setPartitioned(true);
  const std::string header = ServerCookieEncoder::kStrict.encode(cookie);
  EXPECT_EQ(header,
            "id=\"a=b\"; Max-Age=9223372036854775807; Expires=Fri, 31 Dec 9999 23:59:59 GMT; Path=/p; "
            "Domain=example.org; Secure; HTTPOnly; SameSite=Strict; Partitioned");
  EXPECT_TRUE(ClientCookieDecoder::kStrict.decode(header) == cookie);
  EXPECT_LT(
      ClientCookieDecoder::kStrict.decode("a=; max-age=x; expires=Thu, 01-Jan-1970 00:00:01 GMT").value().maxAge(), 0);
  EXPECT_FALSE(ClientCookieDecoder::kStrict.decode("a=b c"));
  EXPECT_EQ(ClientCookieDecoder::kLax.decode("a=b c").value().value(), "b c");
}

TEST(CookieTest, ListsAreOrderedAndMalformedCookiesSkipped) {
  const std::string header = "b=1; bare; =x; open=\"x; s=a b;a=\"2\" ; b=3";
  const auto& asIs = ClientCookieEncoder::kLax;
  EXPECT_EQ(asIs.encode(ServerCookieDecoder::kStrict.decode(header)), "a=\"2\"; b=1");
  EXPECT_EQ(asIs.encode(ServerCookieDecoder::kLax.decodeAll(header)), "b=1; s=a b; a=\"2\"; b=3");
  std::vector<Cookie> cookies = {{"a", "1"}, {"b", "2"}, {"a", "3"}};
  EXPECT_EQ(ServerCookieEncoder::kStrict.encode(cookies), (Strings{"b=2", "a=3"}));
  cookies[0].setPath("/");
  cookies[1].setPath("/deep");
  EXPECT_EQ(ClientCookieEncoder::kStrict.encode(cookies), "a=3; b=2; a=1");
}

TEST(CookieTest, OldHeadersLoseTheirVersionAndAttributes) {
  const std::string header = R"($Version="1"; a="1"; $Path="/"; $Domain=h;, b=2; $Port="80")";
  EXPECT_EQ(ClientCookieEncoder::kLax.encode(ServerCookieDecoder::kStrict.decodeAll(header)), "a=\"1\"; b=2");
  EXPECT_FALSE(ClientCookieDecoder::kStrict.decode("a=1; Secure;, b=2; HttpOnly").value().isHttpOnly());
}

TEST(CookieTest, LaxEncodersRefuseWhatReadsAsAnotherCookieOrNone) {
  for (const Cookie& cookie : {Cookie(" __Host-id", "1"), Cookie("id ", "1"), Cookie(" ", "1"), Cookie("id", " \"1")}) {
    EXPECT_THROW(ServerCookieEncoder::kLax.encode(cookie), IllegalArgumentException) << cookie.name();
    EXPECT_THROW(ClientCookieEncoder::kLax.encode(cookie), IllegalArgumentException) << cookie.name();
  }
  EXPECT_EQ(ServerCookieEncoder::kLax.encode("i d", " 1 2"), "i d= 1 2");
}

TEST(CookieTest, TextCannotBecomeAnotherAttribute) {
  for (const char* text : {"x; Secure", "x\r\nA: 1"}) {
    EXPECT_THROW(ServerCookieEncoder::kLax.encode("a", text), IllegalArgumentException);
    EXPECT_THROW(ClientCookieEncoder::kLax.encode(text, "a"), IllegalArgumentException);
    Cookie cookie("a", "1");
    cookie.setPath(text);
    EXPECT_THROW(ServerCookieEncoder::kLax.encode(cookie), IllegalArgumentException);
  }
  EXPECT_THROW(ServerCookieEncoder::kStrict.encode("a", "x,y"), IllegalArgumentException);
}

TEST(HttpHeadersTest, GivesShortsDatesAndStrings) {
  DefaultHttpHeaders headers;
  headers.addShort("n", -5).add("N", "x").addInt("big", 40'000).add("date", "Thu, 01 Jan 1970 00:00:02 GMT");
  EXPECT_EQ(headers.getShort("n"), -5);
  EXPECT_EQ(headers.getShort("big", 7), 7);
  EXPECT_EQ(headers.getTimeMillis("date"), 2000);
  EXPECT_EQ(headers.getTimeMillis("big"), std::nullopt);
  EXPECT_EQ(headers.getAsString("absent"), std::nullopt);
  EXPECT_EQ(headers.getAllAsString("n"), (Strings{"-5", "x"}));
  EXPECT_EQ(headers.entries().at(1), (std::pair<std::string, std::string>("N", "x")));
  EXPECT_EQ(headers.setShort("n", 1).getAsString("n"), "1");
}

TEST(AbsoluteUriTest, TheSchemeGivesTheDefaultPort) {
  const auto portOf = [](std::string_view text) { return AbsoluteUri::tryParse(text)->address().getPort(); };
  EXPECT_EQ(portOf("http://h/a:1"), 80);
  EXPECT_EQ(portOf("HTTPS://[::1]"), 443);
  EXPECT_EQ(portOf("https://u:p@[::1]:81"), 81);
  EXPECT_EQ(portOf("other://h:7"), 7);
  EXPECT_THROW(portOf("other://h"), IllegalArgumentException);
  EXPECT_THROW(portOf("http://h:x"), IllegalArgumentException);
  EXPECT_EQ(AbsoluteUri::tryParse("Https://h")->httpScheme()->name(), "https");
  EXPECT_FALSE(AbsoluteUri::tryParse("ws://h")->httpScheme());
}

TEST(CharSequenceValueConverterTest, ConvertsBothWaysAndRefusesWhatDoesNotFit) {
  using Converter = CharSequenceValueConverter;
  EXPECT_EQ(Converter::convertByte(-7) + Converter::convertChar('c') + Converter::convertBoolean(true), "-7ctrue");
  EXPECT_EQ(Converter::convertToLong(Converter::convertLong(INT64_MIN)), INT64_MIN);
  EXPECT_EQ(Converter::convertToDouble(Converter::convertDouble(0.1)), 0.1);
  EXPECT_EQ(Converter::convertTimeMillis(784'111'777'999), "Sun, 06 Nov 1994 08:49:37 GMT");
  EXPECT_EQ(Converter::convertToTimeMillis("Sun, 06 Nov 1994 08:49:37 GMT"), 784'111'777'000);
  EXPECT_TRUE(Converter::convertToBoolean("TRUE"));
  EXPECT_FALSE(Converter::convertToBoolean("1"));
  EXPECT_EQ(thrownBy([] { Converter::convertToShort("32768"); }),
            "IllegalArgumentException: '32768' is not an integer that fits");
  EXPECT_THROW(Converter::convertToFloat("1x"), IllegalArgumentException);
  EXPECT_THROW(Converter::convertToChar(""), IllegalArgumentException);
}

Ref<DefaultHttpHeadersFactory> factoryWithoutUnderscores() {
  return DefaultHttpHeadersFactory::headersFactory()->withNameValidator([](std::string_view name) {
    if (name.find('_') != name.npos) throw IllegalArgumentException("an underscore");
  });
}

TEST(HttpHeadersFactoryTest, RulesHoldForEveryChangeAndOutlastIt) {
  HttpHeaders bad;
  bad.add("b", "1").add("x_y", "1");
  const auto request =
      make<DefaultHttpRequest>(HttpVersion::kHttp11, HttpMethod::kGet, "/", factoryWithoutUnderscores());
  HttpHeaders& headers = request->headers();
  headers.clear().set(HttpHeaders()).add("a", "0").add("c", "0").remove("c").set("a", "1").setAll(HttpHeaders());
  constexpr HttpHeaderName kBad("x_y");
  EXPECT_THROW(headers.add("x_y", "1"), IllegalArgumentException);
  EXPECT_THROW(headers.addInt("x_y", 1), IllegalArgumentException);
  EXPECT_THROW(headers.set(kBad, "1"), IllegalArgumentException);
  EXPECT_THROW(headers.setInt(kBad, 1), IllegalArgumentException);
  EXPECT_THROW(headers.add(bad), IllegalArgumentException);
  EXPECT_THROW(headers.set(bad), IllegalArgumentException);
  EXPECT_THROW(headers.setAll(bad), IllegalArgumentException);
  EXPECT_THROW(headers.copy().add(bad), IllegalArgumentException);
  EXPECT_EQ(headers.toString(), "a: 1");

  HttpHeaders lax = factoryWithoutUnderscores()->withValidation(false)->newHeaders();
  EXPECT_EQ(lax.add(bad).size(), 2);
  EXPECT_THROW(lax.add("a", "1\r\nb: 2"), IllegalArgumentException);
  EXPECT_THROW(DefaultHttpHeadersFactory::trailersFactory()->newHeaders().add("Trailer", "a"),
               IllegalArgumentException);
}

TEST(HttpHeadersFactoryTest, CombiningJoinsAllButCookies) {
  HttpHeaders headers = DefaultHttpHeadersFactory::headersFactory()->withCombiningHeaders(true)->newHeaders();
  headers.add("A", "1").add("Set-Cookie", "x=1,2").add("a", "\"2,3\"").add("set-cookie", "y=2").addInt("a", 4);
  EXPECT_EQ(headers.toString(), "A: 1,\"2,3\",4\nSet-Cookie: x=1,2\nset-cookie: y=2");
  EXPECT_EQ(headers.getAllAsString("a"), (Strings{"1", "\"2,3\"", "4"}));
  EXPECT_EQ(headers.getAllAsString("set-cookie"), (Strings{"x=1,2", "y=2"}));
}

TEST(HttpHeadersFactoryTest, DecodersUseTheirFactories) {
  const HttpDecoderConfig config = {.headersFactory = factoryWithoutUnderscores()->withCombiningHeaders(true),
                                    .trailersFactory = factoryWithoutUnderscores()};
  const auto requests = [&](std::string_view bytes) { return HttpProbe(make<HttpRequestDecoder>(config)).feed(bytes); };
  EXPECT_EQ(requests("GET / HTTP/1.1\r\nA: 1\r\na: 2\r\n\r\n"), "<GET / HTTP/1.1|A: 1,2>$");
  EXPECT_THAT(requests("GET / HTTP/1.1\r\nx_y: 1\r\n\r\n" + kGet), EndsWith("!IllegalArgumentException"));
  EXPECT_THAT(requests("PUT / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\nx_y: 1\r\n\r\n"),
              EndsWith("!IllegalArgumentException"));
  EXPECT_THAT(HttpProbe(make<HttpResponseDecoder>(config)).feed("HTTP/1.1 200 OK\r\nx_y : 1\r\n\r\n"),
              EndsWith("!IllegalArgumentException"));
}

}  // namespace
}  // namespace netty::test
