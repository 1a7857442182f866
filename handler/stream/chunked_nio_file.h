// ChunkedNioFile. Java has two kinds of open file, and a ChunkedInput for each. Here both are a FileDescriptor.
#pragma once

#include "netty_cpp/handler/stream/chunked_file.h"

namespace netty {

using ChunkedNioFile = ChunkedFile;

}  // namespace netty
