// PeerCredentials, who the peer of a Unix domain socket was when it connected, or began to listen.
#pragma once

#include <sys/types.h>

#include "netty_cpp/util/requirements.h"

namespace netty {

struct PeerCredentials {
  pid_t pid;
  uid_t uid;
  gid_t gid;
};

}  // namespace netty
