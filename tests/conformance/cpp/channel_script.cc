#include "netty_cpp/tests/conformance/cpp/channel_script.h"

#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/transport/channel_shutdown_events.h"
#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/format.h"

namespace netty::conformance {

void ChannelScript::callback(const std::string& handler, const std::string& event, const std::string& detail,
                             const std::function<void()>& passOn) {
  if (stopped_) return passOn();
  trace(fmt::format("{} {} {}", handler, event, detail));
  if (runRules(fmt::format("on {} {}", handler, event))) passOn();
  runRules(fmt::format("after {} {}", handler, event));
}

bool ChannelScript::runRules(const std::string& key) {
  bool passOn = true;
  for (const Step& rule : std::exchange(rules_[key], {})) {
    if (rule[0] == "throw") throw UnsupportedOperationException("scripted");
    if (rule[0] == "swallow") {
      passOn = false;
    } else {
      attempt([&] { perform(rule); });
    }
  }
  return passOn;
}

void ChannelScript::keep(const std::string& handler, ChannelHandlerContext& ctx) {
  if (!channel_) channel_ = ctx.channel();
  if (!handler.starts_with("init")) contexts_[handler] = ctx;
}

std::string ChannelScript::describe(const Message& msg) {
  if (const auto* text = msg.as<std::string>()) return *text;
  if (msg.is<ChannelInputShutdownEvent>()) return "ChannelInputShutdownEvent";
  if (msg.is<ChannelInputShutdownReadComplete>()) return "ChannelInputShutdownReadComplete";
  if (msg.is<ChannelOutputShutdownEvent>()) return "ChannelOutputShutdownEvent";
  const auto* buffer = msg.as<ByteBuf>();
  if (buffer == nullptr) return msg ? "unknown" : "null";
  const std::string_view text = buffer->readableView();
  return fmt::format("{}/{}", text.substr(0, text.find('.')), text.size());
}

ByteBuf ChannelScript::message(const Step& words) {
  std::string text = words[0];
  if (words.size() > 1) text.resize(words.integer(1), '.');
  return Unpooled::wrappedBuffer(std::move(text));
}

Channel& ChannelScript::channel() const {
  if (!channel_) throw BadStep{"there is no channel yet"};
  return *channel_;
}

Ref<ChannelHandler> ChannelScript::handler(const std::string& name) {
  Ref<ChannelHandler>& handler = handlers_[name];
  if (!handler) handler = makeScriptedHandler(*this, name);
  return handler;
}

void ChannelScript::watch(const std::string& name, const ChannelFuture& future) {
  future.addListener([this, name](const ChannelFuture& done) { callback(name, "done", outcomeOf(done), [] {}); });
}

ChannelPromise ChannelScript::promise(const std::string& name) {
  if (!promises_.contains(name)) watch(name, promises_[name] = channel().newPromise());
  return promises_[name];
}

void ChannelScript::perform(const Step& step) {
  const std::string target = step.target();
  if (step[0] == "on" || step[0] == "after") {
    return rules_[fmt::format("{} {} {}", step[0], step[1], step[2])].push_back(step.slice(3));
  }
  if (step[0] == "ifOpen") return channel().isOpen() ? perform(step.slice(1)) : void();
  if (step[0] == "log") return trace(step[1]);
  if (step[0] == "cancel") return trace(fmt::format("{}", promise(step[1]).cancel()));
  if (step[0] == "later") {
    return channel().eventLoop().execute([this, step] {
      if (!stopped_) attempt([&] { perform(step.slice(1)); });
    });
  }
  if (target.empty()) throw BadStep{"unknown step " + step[0]};
  if (target == "pipeline" && changePipeline(step)) return;
  if (target == "ch" && configure(step)) return;
  if (target == "pipeline" || target == "ch") return invoke(channel().pipeline(), step);
  if (!contexts_.contains(target)) return trace(target + " has no context");
  const Ref<ChannelHandlerContext> ctx = contexts_[target];
  if (step.verb() == "isRemoved") return trace(fmt::format("{}", ctx->isRemoved()));
  invoke(*ctx, step);
}

// Runs the statement, and returns true, if the step has this verb.
#define WHEN(name, ...) \
  if (verb == #name) return static_cast<void>(__VA_ARGS__), true

bool ChannelScript::changePipeline(const Step& step) {
  const std::string verb = step.verb();
  ChannelPipeline& pipeline = channel().pipeline();
  const auto last = [&] { return step[step.size() - 1]; };
  WHEN(addFirst, pipeline.addFirst(step[1], handler(last())));
  WHEN(addLast, pipeline.addLast(step[1], handler(last())));
  WHEN(addBefore, pipeline.addBefore(step[1], step[2], handler(last())));
  WHEN(addAfter, pipeline.addAfter(step[1], step[2], handler(last())));
  WHEN(replace, pipeline.replace(step[1], step[2], handler(last())));
  WHEN(remove, pipeline.remove(step[1]));
  WHEN(removeFirst, pipeline.removeFirst());
  WHEN(removeLast, pipeline.removeLast());
  if (verb != "names") return false;
  std::string names = "names";
  for (const std::string& name : pipeline.names()) names += name.find('#') == std::string::npos ? " " + name : " #";
  trace(names);
  return true;
}

bool ChannelScript::configure(const Step& step) {
  const std::string verb = step.verb();
  Channel& ch = channel();
  WHEN(autoRead, ch.config().setAutoRead(step.flag(1)));
  WHEN(waterMarks, ch.config().setWriteBufferWaterMark({step.integer(1), step.integer(2)}));
  WHEN(closeFuture, watch(step[1], ch.closeFuture()));
  WHEN(bytesBeforeUnwritable, trace(std::to_string(ch.bytesBeforeUnwritable())));
  WHEN(state, trace(fmt::format("open={} active={} registered={} writable={}", ch.isOpen(), ch.isActive(),
                                ch.isRegistered(), ch.isWritable())));
  return false;
}

void ChannelScript::invoke(auto& target, const Step& step) {
  const std::string verb = step.verb();
  const auto known = [&] {
    WHEN(fireChannelRead, target.fireChannelRead(message(step.slice(1))));
    WHEN(fireChannelReadComplete, target.fireChannelReadComplete());
    WHEN(fireChannelActive, target.fireChannelActive());
    WHEN(fireUserEventTriggered, target.fireUserEventTriggered(step[1]));
    WHEN(fireExceptionCaught, target.fireExceptionCaught(IOException("scripted")));
    WHEN(write, target.write(message(step.slice(1)), promise(step[1])));
    WHEN(writeAndFlush, target.writeAndFlush(message(step.slice(1)), promise(step[1])));
    WHEN(writeVoid, target.write(message(step.slice(1)), target.voidPromise()));
    WHEN(writeString, target.write(step[1], promise(step[1])));
    WHEN(flush, target.flush());
    WHEN(read, target.read());
    WHEN(close, target.close(promise(step[1])));
    WHEN(closeVoid, target.close(target.voidPromise()));
    WHEN(disconnect, target.disconnect(promise(step[1])));
    WHEN(deregister, target.deregister(promise(step[1])));
    return false;
  };
  if (!known()) throw BadStep{"unknown step " + step[0]};
}

#undef WHEN

}  // namespace netty::conformance
