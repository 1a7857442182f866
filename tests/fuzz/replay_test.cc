// Runs every fuzz target on its corpus: one input to a line, with C's escapes. A line that starts with # is a comment.
#include <fstream>
#include <string>

#include "absl/strings/escaping.h"
#include "gtest/gtest.h"
#include "netty_cpp/tests/fuzz/targets.h"

namespace netty::fuzz {

void PrintTo(const Target& target, std::ostream* out) { *out << target.name; }

namespace {

class ReplayTest : public testing::TestWithParam<Target> {};

TEST_P(ReplayTest, CorpusBreaksNoRule) {
  std::ifstream corpus("tests/fuzz/corpus/" + std::string(GetParam().name) + ".txt");
  int count = 0;
  for (std::string line, bytes; std::getline(corpus, line);) {
    if (line.empty() || line.starts_with('#')) continue;
    ASSERT_TRUE(absl::CUnescape(line, &bytes)) << line;
    EXPECT_NO_THROW(GetParam().run(Input(bytes))) << line;
    ++count;
  }
  EXPECT_GT(count, 0);
}

INSTANTIATE_TEST_SUITE_P(Fuzz, ReplayTest, testing::ValuesIn(kTargets), testing::PrintToStringParamName());

}  // namespace
}  // namespace netty::fuzz
