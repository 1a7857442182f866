// The libFuzzer program, which tests/fuzz/run builds and starts. It also replays a finding:
//
//   fuzzer --target=NAME [libFuzzer's flags] [FOLDER or FILE...]
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <string>

#include "netty_cpp/tests/fuzz/targets.h"

namespace {

const netty::fuzz::Target* chosen = nullptr;

}  // namespace

// libFuzzer leaves flags with two hyphens alone.
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  std::string names;
  for (const netty::fuzz::Target& target : netty::fuzz::kTargets) {
    names.append(" ").append(target.name);
    if (*argc > 1 && (*argv)[1] == "--target=" + std::string(target.name)) chosen = &target;
  }
  if (chosen != nullptr) return 0;
  std::cerr << "The first argument must be --target=NAME, with one of:" << names << "\n";
  std::exit(2);
}

// An exception ends the process, which libFuzzer reports as a finding.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  chosen->run(netty::fuzz::Input({reinterpret_cast<const char*>(data), size}));
  return 0;
}
