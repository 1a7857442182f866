// Handlers and listeners that do seeded things in the middle of their callbacks. For one thread.
#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "netty_cpp/tests/faults/conversation.h"

namespace netty::test {

class Mischief final : public Conversation::Hooks {
 public:
  // Which actions have been done in which callbacks.
  using Coverage = std::set<std::pair<std::string_view, std::string_view>>;

  // If `harmless`, it does only what may not lose or reorder a message. `send` makes the client send one more.
  Mischief(bool harmless, Dice& dice, Ledger& ledger, Coverage& coverage, std::function<void(bool flush)> send);

  static std::vector<std::string_view> actionNames();

  void fillGap(ChannelPipeline& pipeline) override;
  void watch(std::string what, const ChannelFuture& future) override;

  // Lets go of what it holds, and holds nothing from now on.
  void letGo();
  // What it has done, one action to a line.
  const std::string& trace() const { return trace_; }

 private:
  class Unruly;
  struct Action;
  using Context = ChannelHandlerContext;

  static const std::vector<Action>& actions();

  bool isDue(std::string_view callback);
  void act(std::string_view callback, Context& ctx);
  void actInTask(Context& ctx);
  void actOn(std::string_view callback, Channel& channel);
  Ref<Context> anyContext(Channel& channel);
  Ref<ChannelHandler> newHandler();

  const bool harmless_;
  Dice& dice_;
  Ledger& ledger_;
  Coverage& coverage_;
  const std::function<void(bool flush)> send_;
  // Most callbacks are reads and writes, so one kind, whichever it is, gets more than its share.
  const std::string_view favourite_;
  const int32_t rarity_ = dice_.among({2, 5, 15, 40});
  // Without this, few conversations would live past their handshakes.
  int32_t callbacksToSpare_ = dice_.below(dice_.among({1, 60, 200, 400}));
  int32_t actionsLeft_ = 1 + dice_.below(harmless_ ? 40 : 16);
  bool mayHold_ = true;
  std::vector<Ref<Context>> heldContexts_;
  std::vector<Ref<ChannelHandler>> heldHandlers_;
  ChannelFuture latest_;
  std::string trace_;
};

}  // namespace netty::test
