#include <filesystem>
#include <fstream>
#include <sstream>

#include "absl/strings/str_replace.h"
#include "netty_cpp/handler/codec/http/http_object_aggregator.h"
#include "netty_cpp/handler/codec/http/multipart/http_post_request_decoder.h"
#include "netty_cpp/handler/codec/http/multipart/http_post_request_encoder.h"
#include "netty_cpp/handler/codec/http/multipart/internal/data_file.h"
#include "netty_cpp/handler/stream/chunked_write_handler.h"
#include "netty_cpp/tests/handler/http/http_probe.h"
#include "netty_cpp/tests/support/raw_socket.h"

namespace netty::test {
namespace {

namespace fs = std::filesystem;

const std::string kMultipart = "multipart/form-data; boundary=b", kUrlEncoded = "application/x-www-form-urlencoded";
const std::string kEnd = "--b--\r\n";

Ref<HttpRequest> headOf(const std::string& type) {
  auto request = make<DefaultHttpRequest>(HttpVersion::kHttp11, HttpMethod::kPost, "/");
  request->headers().add("content-type", type);
  return request;
}

std::string partOf(const std::string& parameters, const std::string& content = "x") {
  return "--b\r\nContent-Disposition: form-data; " + parameters + "\r\n\r\n" + content + "\r\n";
}

// "name=value" for a field, and "name<filename>=content" for a file.
std::string entriesOf(const HttpPostRequestDecoder& decoder) {
  std::string text;
  for (const Ref<InterfaceHttpData>& data : decoder.getBodyHttpDatas()) {
    const auto* upload = data.as<FileUpload>();
    text += data->getName() + (upload != nullptr ? "<" + upload->getFilename() + ">=" + upload->get() + ";"
                                                 : "=" + data.cast<HttpAttribute>().getValue() + ";");
  }
  return text;
}

// The entries or the exception, which must be the same for each size of piece.
std::string decoded(const std::string& type, const std::string& body, const HttpPostDecoderConfig& config = {}) {
  std::optional<std::string> first;
  for (const size_t size : {SIZE_MAX / 2, size_t{1}, size_t{2}, size_t{7}, size_t{600}}) {
    std::string outcome;
    try {
      HttpPostRequestDecoder decoder(*headOf(type), config);
      for (size_t at = 0; at < body.size(); at += size)
        decoder.offer(*make<DefaultHttpContent>(bytesOf(body.substr(at, size))));
      outcome = entriesOf(decoder.offer(*LastHttpContent::emptyLastContent()));
    } catch (const DecoderException&) {
      outcome = Throwable::current().toString();
    }
    EXPECT_EQ(outcome, first.value_or(outcome)) << "in pieces of " << size;
    first = outcome;
  }
  return *first;
}

TEST(FormDecoderTest, ReadsNamesAsTheyAreReallySent) {
  const std::pair<std::string, std::string> cases[] = {
      {R"(name="é; a=b"; filename="日本 語.txt")", "é; a=b<日本 語.txt>"},
      {R"(NAME = a ;FileName=b.txt;)", "a<b.txt>"},
      {R"(name="a%22"; filename="say %22hi%22%0D%0A 100%25")", "a\"<say \"hi\"\r\n 100%25>"},
      {R"(name="a"; filename="say \"hi\"; \\ \"")", R"(a<say "hi"; \ ">)"},
      {R"(name="a"; filename="b\"; c=d")", R"(a<b"; c=d>)"},
      {R"(name="a"; filename="b\"; c=")", R"(a<b"; c=>)"},
      {R"(name="a\"; filename="b\")", R"(a\<b\>)"},
      {R"(name="a"; filename="C:\Users\new\a.txt")", R"(a<C:\Users\new\a.txt>)"},
      {R"(name="a"; filename="\\host\share\a.txt")", R"(a<\\host\share\a.txt>)"},
      {R"(filename*=utf-8'en'%E2%82%AC+1; filename="e"; name=a)", "a<€+1>"},
      {R"(name=a; filename*="ISO-8859-1''%E9")", "a<é>"},
      {R"(name=a; filename="e"; filename*=UTF-8''%zz)", "a<e>"},
      {"name=a;\r\n\tfilename=\"\"", "a<>"}};
  for (const auto& [parameters, entry] : cases)
    EXPECT_EQ(decoded(kMultipart, partOf(parameters) + kEnd), entry + "=x;");
}

TEST(FormDecoderTest, OnlyAWholeDelimiterEndsContent) {
  for (const std::string content : {"", "\r", "\r\n", "\r\n--", "\r\n--bx", "\r\n--b-", "\r\n--b--x", "\r\n--b \rx",
                                    "a\n--b\r\n", "--bb", "a--b\r\n", "\r\n\r\n-"}) {
    EXPECT_EQ(decoded(kMultipart, partOf("name=a; filename=f", content) + kEnd), "a<f>=" + content + ";");
  }
}

TEST(FormDecoderTest, ReadsBodiesAsPeopleWriteThem) {
  const std::string body = partOf("name=a") + partOf("name=c", "") + kEnd;
  for (const std::string& variant :
       {"preamble\r\n" + body + "epilogue", "\xef\xbb\xbf" + body, body.substr(0, body.size() - 2),
        absl::StrReplaceAll(body, {{"\r\n", "\n"}}), absl::StrReplaceAll(body, {{"--b\r", "--b \t\r"}}),
        absl::StrReplaceAll(body, {{"\r\n\r\n\r\n", "\r\n\r\n"}})}) {
    EXPECT_EQ(decoded("Multipart/Form-Data;charset=utf-8; BOUNDARY=\"b\"", variant), "a=x;c=;") << variant;
  }
  EXPECT_EQ(decoded(kMultipart, ""), "");
  EXPECT_EQ(decoded(kUrlEncoded,
                    "\xef\xbb\xbf"
                    "a+b=%C3%a9=+&&flag&a+b=1\n2&last\r\n"),
            "a b=é= ;flag=;a b=1\n2;last=;");
  EXPECT_EQ(decoded(kUrlEncoded + "; charset=ISO-8859-1", "%E9=%E9"), "é=é;");
  EXPECT_EQ(decoded("application/json", "{}"), "");
  EXPECT_TRUE(decoded(kUrlEncoded, "a=" + repeat("%41", 30'000)) == "a=" + std::string(30'000, 'A') + ";");
}

TEST(FormDecoderTest, NamesWhatIsMalformed) {
  const std::pair<std::string, std::string> cases[] = {
      {partOf("name=a"), "without its closing delimiter"},
      {"--b\n" + partOf("name=a").substr(5) + kEnd, "mixes LF and CRLF"},
      {"a=b", "without its closing delimiter"},
      {partOf("filename=a") + kEnd, "no Content-Disposition with a name"},
      {partOf("name=\"a") + kEnd, "no closing quote"},
      {partOf("name=a; filename=b; filename=c") + kEnd, "is repeated"},
      {partOf("name=a; filename*=b") + kEnd, "CHARSET'LANGUAGE'TEXT"},
      {partOf("name=a\r\nContent-Transfer-Encoding: base64") + kEnd, "'base64' is not supported"},
      {partOf("name=a\r\nContent-Type: text/plain; charset=koi8-r", "\xc1") + kEnd, "'koi8-r'"},
      {"--b" + std::string(201, ' '), "blanks"}};
  for (const auto& [body, reason] : cases) {
    EXPECT_THAT(decoded(kMultipart, body), testing::AllOf(StartsWith("ErrorDataDecoderException"), HasSubstr(reason)));
  }
  EXPECT_THAT(decoded("multipart/form-data", ""), HasSubstr("needs a boundary"));
  EXPECT_THAT(decoded(kUrlEncoded, "a=100%"), HasSubstr("not a percent-escape"));
}

TEST(FormDecoderTest, TakesInputUpToEachLimitAndNoMore) {
  const std::string parts = partOf("name=a", "1234") + partOf("name=b; filename=c", "56789") + kEnd;
  const auto check = [](const std::string& type, const std::string& body, auto setting, int32_t enough,
                        const char* name) {
    HttpPostDecoderConfig config;
    config.*setting = enough;
    EXPECT_EQ(decoded(type, body, config), decoded(type, body));
    config.*setting = enough - 1;
    EXPECT_THAT(decoded(type, body, config), HasSubstr(name));
  };
  using Config = HttpPostDecoderConfig;
  check(kMultipart, parts, &Config::maxFields, 2, "TooManyFormFieldsException");
  check(kMultipart, parts, &Config::maxPartHeaderSize, 54, "maxPartHeaderSize");
  check(kMultipart, parts, &Config::maxFieldSize, 4, "maxFieldSize");
  check(kMultipart, parts, &Config::maxMemorySize, 9, "maxMemorySize");
  check(kMultipart, parts, &Config::maxBodySize, static_cast<int32_t>(parts.size()), "maxBodySize");
  check(kUrlEncoded, "a&b&c", &Config::maxFields, 3, "TooManyFormFieldsException");
  check(kUrlEncoded, "abc=1", &Config::maxBufferedBytes, 3, "maxBufferedBytes");
  check(kUrlEncoded, "a=%41%42", &Config::maxFieldSize, 2, "maxFieldSize");
  const Ref<HttpRequest> huge = headOf(kMultipart);
  huge->headers().addInt("content-length", (int64_t{2} << 30) + 1);
  EXPECT_THROW(HttpPostRequestDecoder{*huge}, TooLongHttpContentException);
}

class FormFilesTest : public testing::Test {
 protected:
  FormFilesTest() {
    EXPECT_NE(mkdtemp(folder_.data()), nullptr);
    factory_->setBaseDir(folder_);
  }
  ~FormFilesTest() override { fs::remove_all(folder_); }

  Ref<FileUpload> uploadOf(const std::string& content, const std::string& filename = "f") {
    Ref<FileUpload> upload = factory_->createFileUpload(*headOf(""), "a", filename, "", "", Charset::kUtf8, 0);
    upload->setContent(bytesOf(content));
    return upload;
  }
  static std::string read(const std::string& path) {
    return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
  }
  static ptrdiff_t countIn(const std::string& folder) { return std::distance(fs::directory_iterator(folder), {}); }

  std::string folder_ = testing::TempDir() + "/formsXXXXXX";
  const Ref<DefaultHttpDataFactory> factory_ = make<DefaultHttpDataFactory>(4);
};

TEST_F(FormFilesTest, NoFileOutlastsItsRequestUnlessItIsKept) {
  const ptrdiff_t descriptors = countIn("/dev/fd");
  const auto broken = LastHttpContent::emptyLastContent();
  broken->setDecoderResult(DecoderResult::failure(IOException("reset")));
  for (int ending = 0; ending < 4; ++ending) {
    auto decoder = make<HttpPostRequestDecoder>(factory_, *headOf(kMultipart));
    decoder->offer(
        *make<DefaultHttpContent>(bytesOf(partOf("name=a", "12345") + partOf("name=b; filename=c", "123456"))));
    EXPECT_THROW(decoder->getBodyHttpDatas(), NotEnoughDataDecoderException);
    EXPECT_EQ(read(decoder->currentPartialHttpData().cast<HttpData>().getFile()), "123456");
    Ref<InterfaceHttpData> kept = decoder->next();
    const std::string keptPath = kept.cast<HttpData>().getFile();
    kept.cast<HttpData>().setContentFromFile(keptPath);
    EXPECT_EQ(read(keptPath), "12345");
    EXPECT_THROW(decoder->currentPartialHttpData().cast<HttpData>().renameTo(keptPath), IllegalStateException);
    EXPECT_FALSE(decoder->hasNext());
    if (ending == 0) decoder.reset();
    if (ending == 1) decoder->destroy();
    if (ending > 1) {
      EXPECT_THROW(decoder->offer(ending == 2 ? *broken : *LastHttpContent::emptyLastContent()),
                   ErrorDataDecoderException);
      EXPECT_THROW(decoder->getBodyHttpDatas(), ErrorDataDecoderException);
    }
    EXPECT_EQ(countIn(folder_), 1);
    EXPECT_EQ(read(keptPath), "12345");
    kept.reset();
    EXPECT_EQ(countIn(folder_), 0);
    EXPECT_EQ(countIn("/dev/fd"), descriptors);
  }
}

TEST_F(FormFilesTest, ManyFilesTakeFewDescriptors) {
  const ptrdiff_t descriptors = countIn("/dev/fd");
  std::vector<Ref<FileUpload>> uploads(400);
  for (Ref<FileUpload>& upload : uploads) upload = uploadOf("12345");
  for (const Ref<FileUpload>& upload : uploads) ASSERT_EQ(upload->get(), "12345");
  EXPECT_LE(countIn("/dev/fd"), descriptors + internal::DataFile::kMaxNameless);
  uploads.clear();
  EXPECT_EQ(countIn(folder_), 0);
}

TEST_F(FormFilesTest, RenamingNeverWritesThroughALinkAndReplacesOnlyIfAsked) {
  const std::string target = folder_ + "/target", link = folder_ + "/link", dangling = folder_ + "/dangling";
  // The last upload is on another file system, if /dev/shm is one.
  for (const auto& [content, base] : {std::pair("1234", folder_), {"12345", folder_}, {"123456", "/dev/shm"}}) {
    factory_->setBaseDir(base);
    std::ofstream(target) << "old";
    fs::create_symlink(target, link);
    fs::create_symlink(folder_ + "/nothing", dangling);
    Ref<FileUpload> upload = uploadOf(content);
    EXPECT_EQ(upload->isInMemory(), upload->length() == 4);
    for (const std::string& taken : {target, link, dangling, folder_}) EXPECT_FALSE(upload->renameToNew(taken));
    EXPECT_THROW(upload->renameTo(folder_ + "/no/folder"), IOException);
    EXPECT_TRUE(upload->renameToNew(folder_ + "/new"));
    EXPECT_EQ(upload->get(), content);
    upload = uploadOf(content);
    upload->renameTo(link);
    upload.reset();
    EXPECT_EQ(read(target) + read(link) + read(folder_ + "/new"), std::string("old") + content + content);
    EXPECT_EQ(countIn(folder_), 4);
    for (const std::string& path : {link, dangling, folder_ + "/new"}) fs::remove(path);
  }
}

TEST_F(FormFilesTest, ContentIsTheSameWhereverItIsKept) {
  for (const std::string content : {"1234", "12345"}) {
    const Ref<FileUpload> upload = uploadOf("");
    std::istringstream stream(content);
    upload->setContent(stream);
    std::string chunks;
    for (int i = 0; i < 4; ++i) chunks += upload->getChunk(3).toString(Charset::kUtf8) + "|";
    EXPECT_EQ(chunks, "123|" + content.substr(3) + "||123|");
    EXPECT_EQ(upload->copy().cast<FileUpload>().getString(), content);
    upload->setMaxSize(3);
    EXPECT_THROW(upload->setContent(bytesOf("abcd")), IOException);
    EXPECT_EQ(upload->get(), content);
  }
  for (const std::string name : {"..", "a/.", "a/", "a\nb"}) EXPECT_EQ(uploadOf("", name)->getBaseName(), "");
  for (const std::string name : {"é", "../../é", "C:\\a\\é", "/é"}) EXPECT_EQ(uploadOf("", name)->getBaseName(), "é");
}

TEST_F(FormFilesTest, AnEncodedFormDecodesToWhatItWasWhateverItsNames) {
  const std::string path = folder_ + "/file", noise = randomBytes(100'000);
  const std::string name = "é\"; filename=\"x\r\nContent-Type: y\r\n\r\n\\", filename = "; name=z&\"\\";
  std::ofstream(path) << noise;
  for (const bool multipart : {true, false}) {
    const auto form = make<HttpPostRequestEncoder>(factory_, *requestOf(HttpMethod::kPost), multipart);
    form->addBodyAttribute(name, "a b&=\r\n--");
    form->addBodyFileUpload("f", filename, path, "", false);
    form->addBodyFileUpload("f", path, "", false);
    HttpProbe client(make<HttpClientCodec>(), make<ChunkedWriteHandler>());
    std::string bytes = client.send(form->finalizeRequest());
    ASSERT_EQ(form->isChunked(), multipart);
    if (multipart) bytes += client.send(form);
    EXPECT_EQ(form->progress(), form->length());
    EXPECT_THROW(form->addBodyAttribute("late", ""), ErrorDataEncoderException);

    EmbeddedChannel server(make<HttpServerCodec>(), make<HttpObjectAggregator>(1 << 20));
    server.writeInbound(bytesOf(bytes));
    const HttpPostRequestDecoder decoder(*server.readInbound<FullHttpRequest>());
    const std::string files =
        multipart ? fmt::format("f<{0}>={1};f<file>={1};", filename, noise) : fmt::format("f={};f=file;", filename);
    EXPECT_TRUE(entriesOf(decoder) == fmt::format("{}=a b&=\r\n--;{}", name, files));
    EXPECT_EQ(decoder.getBodyHttpDatas("F").size(), 2U);
  }
  EXPECT_TRUE(read(path) == noise);
  HttpPostRequestEncoder form(*headOf(""), true);
  EXPECT_THROW(form.addBodyFileUpload("f", folder_, "", false), ErrorDataEncoderException);
  form.addBodyFileUpload("f", path, "a\r\nb: c", false);
  EXPECT_THROW(form.finalizeRequest(), ErrorDataEncoderException);
}

}  // namespace
}  // namespace netty::test
