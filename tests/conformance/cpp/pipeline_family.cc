// The steps of scenarios/pipeline.txt that need an EmbeddedChannel.

#include <optional>

#include "netty_cpp/concurrent/global_event_executor.h"
#include "netty_cpp/tests/conformance/cpp/channel_script.h"
#include "netty_cpp/transport/embedded/embedded_channel.h"

namespace netty::conformance {
namespace {

class PipelineFamily final : public ChannelScript {
 public:
  ~PipelineFamily() override { stopTracing(); }

  void run(const Step& step) override {
    if (!embedded_) {
      hasLoop_ = step[0] != "embedded.unregistered";
      channel_ = embedded_.emplace(hasLoop_, step[0] == "embedded.hasDisconnect").channel();
    }
    if (step.target() == "embedded") return callEmbedded(step);
    if (!hasLoop_) {
      attempt([&] { perform(step); });
      GlobalEventExecutor::instance().submit([] {}).sync();  // It runs the listeners of a channel without a loop.
      return;
    }
    embedded_->eventLoop().execute([&] { attempt([&] { perform(step); }); });
    embedded_->runPendingTasks();
  }

 private:
  void callEmbedded(const Step& step) {
    const std::string verb = step.verb();
    const auto show = [](bool value) { trace(value ? "true" : "false"); };
    if (verb == "unregistered" || verb == "hasDisconnect" || verb == "unaltered") return;
    hasLoop_ |= verb == "register";
    if (verb == "register") return embedded_->registerChannel();
    if (verb == "writeInbound") return show(embedded_->writeInbound(message(step.slice(1))));
    if (verb == "writeOutbound") return show(embedded_->writeOutbound(message(step.slice(1))));
    if (verb == "finish") return show(embedded_->finish());
    if (verb == "checkException") return embedded_->checkException();
    if (verb != "drain") throw BadStep{"unknown step " + step[0]};
    while (const Message msg = embedded_->readInbound()) trace("inbound " + describe(msg));
    while (const Message msg = embedded_->readOutbound()) trace("outbound " + describe(msg));
  }

  std::optional<EmbeddedChannel> embedded_;
  bool hasLoop_ = false;
};

const bool kPipelineRegistered = registerFamily<PipelineFamily>("pipeline");

}  // namespace
}  // namespace netty::conformance
