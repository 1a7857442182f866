// What mischief is.
#include "netty_cpp/netty.h"
#include "netty_cpp/tests/faults/mischief.h"
#include "netty_cpp/transport/channel_shutdown_events.h"
#include "netty_cpp/transport/socket/duplex_channel.h"

namespace netty::test {
namespace {

class MischiefException : public RuntimeException {
 public:
  MischiefException() : RuntimeException("mischief") {}
};

bool isInPipeline(ChannelHandlerContext& ctx) { return static_cast<bool>(ctx.pipeline().context(ctx)); }
bool isUnruly(ChannelHandlerContext& ctx) { return isInPipeline(ctx) && ctx.name().starts_with("unruly"); }

ByteBuf junk(ChannelHandlerContext& ctx, int32_t size) {
  ByteBuf bytes = ctx.alloc().buffer(size);
  bytes.writeZero(size);
  return bytes;
}

}  // namespace

struct Mischief::Action {
  std::string_view name;
  bool isHarmless;
  void (*run)(Mischief& m, Context& ctx);
};

const std::vector<Mischief::Action>& Mischief::actions() {
  static constexpr auto newName = [](Mischief& m) { return "unruly" + std::to_string(m.dice_.below(INT32_MAX)); };
  static const std::vector<Action> all = {
      {"send", true, [](Mischief& m, Context&) { m.send_(false); }},
      {"sendAndFlush", true, [](Mischief& m, Context&) { m.send_(true); }},
      {"flush", true,
       [](Mischief& m, Context& ctx) { m.dice_.oneIn(2) ? (void)ctx.flush() : (void)ctx.channel().flush(); }},
      {"read", true,
       [](Mischief& m, Context& ctx) { m.dice_.oneIn(2) ? (void)ctx.read() : (void)ctx.channel().read(); }},
      {"toggleAutoRead", true,
       [](Mischief&, Context& ctx) { ctx.channel().config().setAutoRead(!ctx.channel().config().isAutoRead()); }},
      {"fireEvent", true, [](Mischief&, Context& ctx) { ctx.pipeline().fireUserEventTriggered(std::string("event")); }},
      {"addHandler", true,
       [](Mischief& m, Context& ctx) {
         if (isInPipeline(ctx)) ctx.pipeline().addAfter(ctx, newName(m), m.newHandler());
       }},
      {"removeSelf", true,
       [](Mischief&, Context& ctx) {
         if (isUnruly(ctx)) ctx.pipeline().remove(ctx);
       }},
      {"replaceSelf", true,
       [](Mischief& m, Context& ctx) {
         if (isUnruly(ctx)) ctx.pipeline().replace(ctx, newName(m), m.newHandler());
       }},
      {"keepReferences", true,
       [](Mischief& m, Context& ctx) {
         if (!m.mayHold_) return;
         m.heldContexts_.emplace_back(ctx);
         m.heldHandlers_.push_back(ctx.handler());
       }},
      {"dropReferences", true,
       [](Mischief& m, Context&) {
         m.latest_ = {};
         m.heldContexts_.clear();
         m.heldHandlers_.clear();
       }},
      {"useKeptContext", true,
       [](Mischief& m, Context&) {
         if (m.heldContexts_.empty()) return;
         const Ref<Context> kept = m.heldContexts_[m.dice_.below(m.heldContexts_.size())];
         m.act("keptContext", *kept);
       }},
      {"actLater", true, [](Mischief& m, Context& ctx) { m.actInTask(ctx); }},
      {"actElsewhere", true,
       [](Mischief& m, Context&) {
         const std::vector<Ref<Channel>>& open = m.ledger_.openChannels();
         if (!open.empty()) m.actOn("anotherChannel", *open[m.dice_.below(open.size())]);
       }},
      {"registerAgain", true,
       [](Mischief& m, Context& ctx) {
         m.ledger_.watch("deregister", ctx.deregister(), [&m, channel = Ref(ctx.channel())] {
           m.watch("register", channel->eventLoop().registerChannel(*channel));
         });
       }},

      {"close", false, [](Mischief& m, Context& ctx) { m.watch("ctx.close", ctx.close()); }},
      {"closeChannel", false, [](Mischief& m, Context& ctx) { m.watch("channel.close", ctx.channel().close()); }},
      {"closeParent", false,
       [](Mischief& m, Context& ctx) {
         if (const Ref<Channel> parent = ctx.channel().parent()) m.watch("parent.close", parent->close());
       }},
      {"disconnect", false, [](Mischief& m, Context& ctx) { m.watch("disconnect", ctx.channel().disconnect()); }},
      {"shutdown", false,
       [](Mischief& m, Context& ctx) {
         auto* duplex = ctx.channel().as<DuplexChannel>();
         if (duplex) m.watch("shutdown", m.dice_.oneIn(2) ? duplex->shutdownOutput() : duplex->shutdownInput());
       }},
      {"drain", false, [](Mischief&, Context& ctx) { ctx.pipeline().fireUserEventTriggered(ChannelDrainEvent()); }},
      {"throw", false, [](Mischief&, Context&) { throw MischiefException(); }},
      {"fireException", false,
       [](Mischief&, Context& ctx) { ctx.pipeline().fireExceptionCaught(MischiefException()); }},
      {"removeAny", false,
       [](Mischief& m, Context& ctx) {
         if (const Ref<Context> other = m.anyContext(ctx.channel())) ctx.pipeline().remove(*other);
       }},
      {"replaceAny", false,
       [](Mischief& m, Context& ctx) {
         if (const Ref<Context> other = m.anyContext(ctx.channel())) {
           ctx.pipeline().replace(*other, newName(m), m.newHandler());
         }
       }},
      {"writeJunk", false,
       [](Mischief& m, Context& ctx) { m.watch("junk", ctx.write(junk(ctx, m.dice_.among({0, 5, 3000})))); }},
      {"writeJunkAndFlush", false, [](Mischief&, Context& ctx) { ctx.writeAndFlush(junk(ctx, 5), ctx.voidPromise()); }},
      {"writeWrongType", false, [](Mischief& m, Context& ctx) { m.watch("wrong type", ctx.writeAndFlush(1.5)); }},
      {"readJunk", false, [](Mischief&, Context& ctx) { ctx.fireChannelRead(junk(ctx, 5)); }},
      {"cancel", false,
       [](Mischief& m, Context&) {
         if (const ChannelFuture latest = m.latest_) latest.cancel();
       }},
  };
  return all;
}

std::vector<std::string_view> Mischief::actionNames() {
  std::vector<std::string_view> names;
  for (const Action& action : actions()) names.push_back(action.name);
  return names;
}

void Mischief::act(std::string_view callback, Context& ctx) {
  const Action* action = nullptr;
  while (action == nullptr || (harmless_ && !action->isHarmless)) action = &actions()[dice_.below(actions().size())];
  coverage_.emplace(callback, action->name);
  trace_ += fmt::format("{} in {} of {} {}\n", action->name, callback, ctx.channel(),
                        fmt::format("{} among {}", ctx.name(), ctx.pipeline().names().size()));
  action->run(*this, ctx);
}

void Mischief::actInTask(Context& ctx) {
  ctx.executor().execute(ctx.pin([this, &ctx, token = ledger_.token()] {
    try {
      act("task", ctx);
    } catch (const MischiefException&) {
      ledger_.noteActivity();
    }
  }));
}

void Mischief::actOn(std::string_view callback, Channel& channel) {
  if (const Ref<Context> ctx = anyContext(channel)) act(callback, *ctx);
}

Ref<ChannelHandlerContext> Mischief::anyContext(Channel& channel) {
  const std::vector<std::string> names = channel.pipeline().names();
  const Ref<Context> ctx = names.empty() ? nullptr : channel.pipeline().context(names[dice_.below(names.size())]);
  // Removing an initializer that has not run would take the witness away too.
  const bool isOffLimits = !ctx || Ledger::isWitness(*ctx) || ctx->name().find("Initializer") != std::string::npos;
  return isOffLimits ? nullptr : ctx;
}

}  // namespace netty::test
