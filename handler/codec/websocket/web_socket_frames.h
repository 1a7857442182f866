// Every kind of WebSocket frame.
#pragma once

#include "netty_cpp/handler/codec/websocket/binary_web_socket_frame.h"
#include "netty_cpp/handler/codec/websocket/close_web_socket_frame.h"
#include "netty_cpp/handler/codec/websocket/continuation_web_socket_frame.h"
#include "netty_cpp/handler/codec/websocket/ping_web_socket_frame.h"
#include "netty_cpp/handler/codec/websocket/pong_web_socket_frame.h"
#include "netty_cpp/handler/codec/websocket/text_web_socket_frame.h"
