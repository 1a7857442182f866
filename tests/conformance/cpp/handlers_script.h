// The steps of scenarios/handlers.txt, which the stacks family builds on.
#pragma once

#include <memory>
#include <string>

#include "netty_cpp/tests/conformance/cpp/http_script.h"

namespace netty::conformance {

// The steps that start with `pool.`, for pools whose channels are embedded ones on this loop.
std::unique_ptr<Family> makePoolSteps(EventLoop& loop);

class HandlersScript : public HttpScript {
 public:
  ~HandlersScript() override { end(); }

 protected:
  Ref<ChannelHandler> makeHandler(const Step& words) override;
  Message makeMessage(const std::string& word) override;
  std::string describe(const Message& msg) override;
  std::string describeEvent(const Message& event) override;
  void perform(const Step& step) override;
  void onWritabilityChanged() override;

 private:
  class Valve;
  class ListedInput;

  bool stalled_ = false;
  int32_t resumes_ = 0;
  std::unique_ptr<Family> pool_;
};

}  // namespace netty::conformance
