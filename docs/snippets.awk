# Prints the C++ blocks of Markdown pages as one source file. A block that opens with "```cpp statements" becomes the body
# of a function, with the parameters of prelude.h.
BEGIN { if (kind == "fragments") print "#include \"netty_cpp/docs/prelude.h\"" }

/^```cpp/ {
  if (kind == "others") printf "#error %s has code: list it in docs/BUILD.bazel\n", FILENAME
  inCode = 1
  inFunction = $2 == "statements"
  if (inFunction) printf "void statements%d(SNIPPET_PARAMETERS) {\n", NR
  printf "#line %d \"%s\"\n", FNR + 1, FILENAME
  next
}

/^```/ {
  if (inFunction) print "}"
  inCode = inFunction = 0
}

inCode
