// The page that the server gives at "/".
#pragma once

#include <string_view>

namespace example {

inline constexpr std::string_view kChatPage = R"html(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Chat</title>
<link rel="icon" href="data:,">
<style>
  body { font-family: sans-serif; max-width: 40em; margin: 2em auto; }
  li { white-space: pre-wrap; overflow-wrap: anywhere; }
</style>
<p id="status" role="status">Connecting</p>
<ul id="log" aria-live="polite"></ul>
<form id="form">
  <input id="text" aria-label="Message" maxlength="2000" autocomplete="off" required autofocus>
  <button id="send" disabled>Send</button>
</form>
<script>
  const element = (id) => document.getElementById(id);
  const socket = new WebSocket(location.origin.replace(/^http/, "ws") + "/chat");
  const showStatus = (text) => {
    element("status").textContent = text;
    element("send").disabled = socket.readyState !== WebSocket.OPEN;
  };
  socket.onopen = () => showStatus("Connected");
  socket.onclose = (event) => showStatus(`Closed (${event.code})`);
  socket.onmessage = (event) => {
    // Never innerHTML: this is what another user typed.
    element("log").appendChild(document.createElement("li")).textContent = event.data;
    element("form").scrollIntoView();
  };
  element("form").onsubmit = (event) => {
    event.preventDefault();
    socket.send(element("text").value);
    element("text").value = "";
  };
</script>
</html>
)html";

}  // namespace example
