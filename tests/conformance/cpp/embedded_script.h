// The base of the families that run handlers in an EmbeddedChannel, between two handlers that trace, on a frozen clock.
// scenarios/codec.txt describes its steps. java/EmbeddedScript.java is the counterpart.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "netty_cpp/tests/conformance/cpp/family.h"
#include "netty_cpp/transport/embedded/embedded_channel.h"

namespace netty::conformance {

// The channel closes after the subclass has been destroyed. A subclass whose handlers use its members therefore calls
// end() in its destructor.
class EmbeddedScript : public Family {
 public:
  EmbeddedScript();
  ~EmbeddedScript() override { ended_ = true; }

  void run(const Step& step) override;

 protected:
  // Of the words after `add`. The first of them also becomes the handler's name.
  virtual Ref<ChannelHandler> makeHandler(const Step& words) = 0;
  virtual Message makeMessage(const std::string& word);
  // Of a message that passes either end of the pipeline.
  virtual std::string describe(const Message& msg);
  // The line for a user event. An empty one is not traced.
  virtual std::string describeEvent(const Message& event) { return "event"; }
  // A subclass overrides it for steps of its own, which `on` can then use too.
  virtual void perform(const Step& step);

  // These are called by the handlers at the two ends, and trace.
  virtual void onMessage(const Message& msg) { note("message [" + describe(msg) + "]"); }
  virtual void onReadComplete() { note("complete"); }
  virtual void onWritabilityChanged() {}
  virtual void onError(const Throwable& cause) {
    note(nameOf(cause) + (cause.cause() ? " from " + nameOf(cause.cause()) : ""));
  }
  virtual void onRead();
  virtual void onWrite(const Message& msg) { unflushed_ += describe(msg); }
  virtual void onFlush();

  // Writes from the end of the pipeline, and traces the outcome when it comes.
  void write(Message msg);
  // Traces, unless the scenario has ended.
  void note(const std::string& line) const;
  // Stops tracing, and closes the channel.
  void end();

  EmbeddedChannel& embedded() { return embedded_; }
  ChannelPipeline& pipeline() const { return embedded_.pipeline(); }

 private:
  class Front;
  class Back;

  bool ended_ = false;
  int32_t errors_ = 0;
  std::string unflushed_;
  std::map<int32_t, Step> rules_;
  EmbeddedChannel embedded_;
};

}  // namespace netty::conformance
