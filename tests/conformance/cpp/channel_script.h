// The steps that families with a channel share, and their handlers. scenarios/pipeline.txt describes both.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "netty_cpp/tests/conformance/cpp/family.h"
#include "netty_cpp/transport/channel.h"

namespace netty::conformance {

// A subclass must end the channel in its destructor, after stopTracing().
class ChannelScript : public Family {
 public:
  // Traces a handler's callback, and runs its rules around `passOn`.
  void callback(const std::string& handler, const std::string& event, const std::string& detail,
                const std::function<void()>& passOn);
  void keep(const std::string& handler, ChannelHandlerContext& ctx);

  // Of the words `TEXT [SIZE]`.
  static ByteBuf message(const Step& words);
  static std::string describe(const Message& msg);

 protected:
  // A subclass overrides it for steps of its own, which rules can then use too.
  virtual void perform(const Step& step);
  void stopTracing() { stopped_ = true; }

  Channel& channel() const;
  Ref<ChannelHandler> handler(const std::string& name);
  // Traces the future's outcome under this name when it comes.
  void watch(const std::string& name, const ChannelFuture& future);
  ChannelPromise promise(const std::string& name);

  Ref<Channel> channel_;

 private:
  // False if a rule swallows the event.
  bool runRules(const std::string& key);
  bool changePipeline(const Step& step);
  bool configure(const Step& step);
  void invoke(auto& target, const Step& step);

  std::atomic<bool> stopped_ = false;
  std::map<std::string, std::vector<Step>> rules_;
  std::map<std::string, Ref<ChannelHandler>> handlers_;
  std::map<std::string, Ref<ChannelHandlerContext>> contexts_;
  std::map<std::string, ChannelPromise> promises_;
};

// The start of the name says which kind.
Ref<ChannelHandler> makeScriptedHandler(ChannelScript& script, const std::string& name);

}  // namespace netty::conformance
