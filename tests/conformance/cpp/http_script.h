// The steps of scenarios/http.txt, which the handlers and stacks families build on.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "netty_cpp/tests/conformance/cpp/embedded_script.h"

namespace netty::conformance {

class HttpScript : public EmbeddedScript {
 protected:
  Ref<ChannelHandler> makeHandler(const Step& words) override;
  Message makeMessage(const std::string& word) override;
  std::string describe(const Message& msg) override;
  std::string describeEvent(const Message& event) override;
  void perform(const Step& step) override;
  void onRead() override;
  void onWrite(const Message& msg) override;
  void onFlush() override;

  // Of the words after `send`.
  Message makeHttpMessage(const Step& words);
  // Gives what has been written since the last call.
  std::string takeWritten() { return std::exchange(written_, {}); }

 private:
  bool detailed_ = false;
  bool hasAsked_ = false;
  std::string written_;
};

// The text of a trace, with the middle of a long one replaced by its length and a checksum.
std::string abridged(std::string_view bytes);
// A file of 64 KiB of the letter f, which lasts as long as the process.
const std::string& sampleFile();
// The steps for cookies, queries, dates and HttpUtil. False if the step is none of them.
bool performValueStep(const Step& step);

}  // namespace netty::conformance
