// Plays bytes to some handlers in an EmbeddedChannel, and keeps all that comes out of either end.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "netty_cpp/tests/fuzz/input.h"
#include "netty_cpp/tests/fuzz/oracle.h"
#include "netty_cpp/transport/channel_handler_context.h"
#include "netty_cpp/transport/channel_pipeline.h"

namespace netty::fuzz {

struct Event {
  enum class Kind : uint8_t { kRead, kUserEvent, kError, kWrite, kClose };

  Kind kind;
  Message message;  // Looked at only when the input has ended, so later input must not have changed it.
  Throwable error;
};

using Events = std::vector<Event>;
// Adds the handlers under test. It may write, too.
using Setup = std::function<void(ChannelPipeline& pipeline)>;
// Checks the events of one run, and gives what must be the same in each.
using Describe = std::function<Transcript(Events& events)>;

template <class Handler, class... Arguments>
Setup adding(Arguments... arguments) {
  return [=](ChannelPipeline& pipeline) { pipeline.addLast(make<Handler>(arguments...)); };
}

// Each piece is one read, and then the channel closes. A handler's own close() is only noted, or else how much it sees
// afterwards would depend on the cuts.
Events play(const Setup& setup, const Pieces& pieces);
// Requires that the payload does the same whole, byte by byte and in the input's pieces. Gives the events of the first.
Events playEveryWay(const Setup& setup, const Input& input, const Describe& describe);

// The bytes that an encoder makes of these messages. No write may fail.
std::string encodeAll(const Setup& setup, std::vector<Message> messages);
// What was read, taken out of the events.
std::vector<Message> takeReads(Events& events);

}  // namespace netty::fuzz
