#include <vector>

#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/internal/http_scan.h"
#include "netty_cpp/tests/handler/http/http_probe.h"

namespace netty::test {
namespace {

using namespace internal::http;

// The text is a block of exactly its size, so that a sanitizer sees a load that strays.
template <class Class>
void expectTheSameAsPortably() {
  for (size_t size = 1; size <= 35; ++size) {
    std::vector<char> bytes(size, 'x');
    const std::string_view text(bytes.data(), size);
    for (size_t at = 0; at < size; bytes[at++] = 'x') {
      for (int byte = 0; byte < 256; ++byte) {
        bytes[at] = static_cast<char>(byte);
        for (const size_t from : {size_t{0}, at, at + 1}) {
          if (findFirst<Class>(text, from) == findPortably<Class>(text, from)) continue;
          FAIL() << "byte " << byte << " at " << at << " of " << size << ", from " << from;
        }
      }
    }
  }
  EXPECT_EQ(findFirst<Class>({}), 0);
}

TEST(HttpScanTest, VectorsFindWhatThePortableLoopFinds) {
  expectTheSameAsPortably<LineFeed>();
  expectTheSameAsPortably<Control>();
  expectTheSameAsPortably<ControlOrSpace>();
  expectTheSameAsPortably<NotLetterOrHyphen>();
}

TEST(HttpScanTest, FieldTextMayHaveTabsButNoOtherControlCharacter) {
  for (int byte = 0; byte < 256; ++byte) {
    const std::string text = "\t" + std::string(20, 'x') + "\t" + static_cast<char>(byte);
    EXPECT_EQ(isFieldText(text), byte == '\t' || (byte >= 0x20 && byte != 0x7f)) << byte;
    EXPECT_EQ(isTargetText(text.substr(22)), byte > 0x20 && byte != 0x7f) << byte;
  }
}

TEST(HttpScanTest, PutCopiesExactlyItsText) {
  const std::string all = "abcdefghijklmnopqrstuvwxyz";
  for (size_t size = 0; size <= all.size(); ++size) {
    std::string out(size + 2, '.');
    EXPECT_EQ(put(&out[1], std::string_view(all).substr(0, size)) - out.data(), size + 1);
    EXPECT_EQ(out, "." + all.substr(0, size) + ".");
  }
}

TEST(HttpScanTest, OnlyAKnownNameInAnyCaseHasItsBit) {
  using Names = HttpHeaderNames;
  for (const HttpHeaderName& name : {Names::kConnection, Names::kContentLength, Names::kContentType, Names::kExpect,
                                     Names::kHost, Names::kTransferEncoding}) {
    ASSERT_TRUE(isOwnBit(bitOfName(name))) << name;
    EXPECT_TRUE(HttpHeaders().add(std::string(name), "1").contains(name)) << name;
    for (size_t at = 0; at < name.size(); ++at) {
      for (int byte = 0; byte < 256; ++byte) {
        std::string other(name);
        other[at] = static_cast<char>(byte);
        const NameBits bit = bitOfName(other);
        ASSERT_EQ(isOwnBit(bit) ? bit : 0, AsciiString::contentEqualsIgnoreCase(other, name) ? bitOfName(name) : 0)
            << other;
      }
    }
  }
}

}  // namespace
}  // namespace netty::test
