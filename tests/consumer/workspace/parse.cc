// The part of a program that needs no exceptions.
#include <cstdio>

#include "parser.h"

int main() {
#ifdef __cpp_exceptions
  std::puts("with exceptions");
#endif
  std::printf("%s. %s.\n", mine::parse("ab").c_str(), mine::parse("abcd").c_str());
}
