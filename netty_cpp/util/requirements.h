// Stops a build that lacks what this library needs. A missing include ends the compilation at once, whereas hundreds of
// errors would follow an #error.
#pragma once

#if __cplusplus < 202002L
#include <netty_cpp needs C++20: build with --cxxopt=-std=c++20>
#elif !defined(__cpp_exceptions)
#include <netty_cpp needs exceptions: add -fexceptions to the copts of this target, as docs/bazel.md shows>
#elif !defined(__cpp_rtti)
#include <netty_cpp needs RTTI: build with --cxxopt=-frtti>
#endif
