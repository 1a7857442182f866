// Runs scenarios from standard input on this library, and prints their traces. runner/drivers.py has the protocol.

#include <algorithm>
#include <charconv>
#include <chrono>
#include <condition_variable>
#include <iostream>
#include <iterator>
#include <map>
#include <mutex>
#include <sstream>

#include "netty_cpp/tests/conformance/cpp/family.h"
#include "netty_cpp/util/internal/type_cast.h"
#include "netty_cpp/util/internal_logger.h"

namespace netty::conformance {
namespace {

std::mutex traceMutex;
std::condition_variable traceGrew;
std::vector<std::string> stepTrace;

auto& families() {
  static std::map<std::string, std::function<std::unique_ptr<Family>()>> byName;
  return byName;
}

size_t traceSize() {
  const std::lock_guard lock(traceMutex);
  return stepTrace.size();
}

void endStep() {
  const std::lock_guard lock(traceMutex);
  for (const std::string& line : stepTrace) std::cout << "| " << line << '\n';
  std::cout << ".\n" << std::flush;
  stepTrace.clear();
}

// Scenarios provoke warnings on purpose, and their wording is not compared.
class SilentSink final : public LogSink {
  void log(InternalLogLevel, std::string_view, std::string_view) override {}
};

void runScenario(const std::string& familyName) {
  std::vector<Step> steps;
  for (std::string line; std::getline(std::cin, line) && line != "end";) {
    std::istringstream words(line);
    steps.emplace_back(std::vector<std::string>(std::istream_iterator<std::string>(words), {}));
  }
  std::unique_ptr<Family> family;
  attempt([&] { family = lookUp(families(), familyName)(); });
  for (const Step& step : steps) {
    if (family) attempt([&] { family->run(step); });
    endStep();
  }
  family.reset();
  endStep();
}

}  // namespace

const std::string& Step::operator[](size_t index) const {
  if (index >= size()) throw BadStep{"too few words"};
  return words_[index];
}

int64_t Step::number(size_t index) const {
  const std::string& word = (*this)[index];
  int64_t value = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc() || *end != '\0') throw BadStep{"not a number: " + word};
  return value;
}

Step Step::slice(size_t begin, size_t end) const {
  const auto at = [&](size_t index) { return words_.begin() + static_cast<ptrdiff_t>(std::min(index, size())); };
  return Step({at(begin), at(end)});
}

std::string Step::target() const {
  const size_t dot = (*this)[0].find('.');
  return dot == std::string::npos ? "" : words_[0].substr(0, dot);
}

std::string Step::verb() const { return (*this)[0].substr((*this)[0].find('.') + 1); }

bool registerFamily(const std::string& name, std::function<std::unique_ptr<Family>()> factory) {
  return families().emplace(name, std::move(factory)).second;
}

void trace(const std::string& line) {
  const std::lock_guard lock(traceMutex);
  stepTrace.push_back(line);
  traceGrew.notify_all();
}

void attempt(const std::function<void()>& action) {
  try {
    action();
  } catch (const BadStep& bad) {
    trace("broken: " + bad.what);
  } catch (...) {
    trace("throws " + nameOf(Throwable::current()));
  }
}

void settle(const std::function<void()>& barrier) {
  for (int quiet = 0; quiet < 2;) {
    const size_t before = traceSize();
    barrier();
    quiet = traceSize() == before ? quiet + 1 : 0;
  }
}

void awaitTrace(const Step& words) {
  std::string start = words[0];
  for (size_t i = 1; i < words.size(); ++i) start += " " + words[i];
  const auto traced = [&] {
    return std::any_of(stepTrace.begin(), stepTrace.end(), [&](const auto& line) { return line.starts_with(start); });
  };
  std::unique_lock lock(traceMutex);
  if (!traceGrew.wait_for(lock, std::chrono::seconds(10), traced)) throw BadStep{"never traced: " + start};
}

std::string nameOf(const Throwable& cause) {
  const std::string name = internal::simpleTypeName(cause.type());
  return name == "SocketException" ? "IOException" : name;  // Which of the two a reset gives depends on the JDK.
}

}  // namespace netty::conformance

int main() {
  netty::InternalLoggerFactory::setSink(netty::make<netty::conformance::SilentSink>());
  for (std::string family; std::getline(std::cin, family);) netty::conformance::runScenario(family);
}
