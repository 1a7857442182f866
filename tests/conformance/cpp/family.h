// What a family of scenarios implements, and the trace that it writes. java/Family.java is the counterpart.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "netty_cpp/util/throwable.h"

namespace netty::conformance {

// The words of one line.
class Step {
 public:
  explicit Step(std::vector<std::string> words) : words_(std::move(words)) {}

  size_t size() const { return words_.size(); }
  // These throw BadStep if the word is missing or of another kind.
  const std::string& operator[](size_t index) const;
  int64_t number(size_t index) const;
  int32_t integer(size_t index) const { return static_cast<int32_t>(number(index)); }
  bool flag(size_t index) const { return (*this)[index] == "true"; }
  // The words from `begin` on, up to `end`.
  Step slice(size_t begin, size_t end = SIZE_MAX) const;
  // The parts of a first word such as "pipeline.addLast". With no dot, the target is empty.
  std::string target() const;
  std::string verb() const;

 private:
  std::vector<std::string> words_;
};

// A fault of the scenario, not of the library.
struct BadStep {
  std::string what;
};

// One object runs one scenario. Its destructor cleans up, and may still trace.
class Family {
 public:
  virtual ~Family() = default;
  // What this throws is traced.
  virtual void run(const Step& step) = 0;
};

bool registerFamily(const std::string& name, std::function<std::unique_ptr<Family>()> factory);

template <class F>
bool registerFamily(const std::string& name) {
  return registerFamily(name, [] { return std::make_unique<F>(); });
}

// Any thread may call these.
void trace(const std::string& line);
// Runs the action, and traces what it throws.
void attempt(const std::function<void()>& action);
// Repeats `barrier` until it has twice in a row let nothing new into the trace.
void settle(const std::function<void()>& barrier);
// Waits until the current step has traced a line that starts with these words.
void awaitTrace(const Step& words);

// The name of the exception's class.
std::string nameOf(const Throwable& cause);

// "pending", "success", "cancelled", or "failure" and the exception's class.
std::string outcomeOf(const auto& future) {
  if (!future.isDone()) return "pending";
  if (future.isCancelled()) return "cancelled";
  return future.isSuccess() ? "success" : "failure " + nameOf(future.cause());
}

// The entry of a map that the scenario names.
auto& lookUp(auto& map, const std::string& name) {
  const auto found = map.find(name);
  if (found == map.end()) throw BadStep{"unknown name " + name};
  return found->second;
}

}  // namespace netty::conformance
