#include "cli/browser.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <stdexcept>
#include <system_error>

#include "support/program.hpp"

namespace forecheck {
namespace {

using Json = nlohmann::json;

/// With `socket` as the two descriptors that the protocol uses.
pid_t start_chromium(int socket, const TempFile& log) {
  std::vector<std::string> words = {"chromium",
                                    "--headless",
                                    "--disable-gpu",
                                    "--disable-quic",
                                    "--no-first-run",
                                    "--disable-background-networking",
                                    "--disable-component-update",
                                    "--disable-sync",
                                    "--host-resolver-rules=MAP * ~NOTFOUND",
                                    "--remote-debugging-pipe",
                                    "--user-data-dir=" + log.folder() + "/profile"};
  if (geteuid() == 0) words.emplace_back("--no-sandbox");  // As root it will not start otherwise.
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, socket, 3);
  posix_spawn_file_actions_adddup2(&actions, socket, 4);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log.path().c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  pid_t process = 0;
  const int error =
      posix_spawnp(&process, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "chromium");
  return process;
}

}  // namespace

Browser::Browser() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "socketpair");
  }
  socket_ = ends[0];
  const timeval patience{.tv_sec = 180, .tv_usec = 0};
  setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  process_ = start_chromium(ends[1], log_);
  close(ends[1]);
  const Json target = call("Target.createTarget", {{"url", "about:blank"}});
  session_ = call("Target.attachToTarget", {{"targetId", target.at("targetId")}, {"flatten", true}})
                 .at("sessionId");
  for (const std::string domain : {"Page", "Runtime", "Log", "Network"}) {
    call(domain + ".enable", Json::object());
  }
}

Browser::~Browser() {
  // It clears up after itself if it is asked to go, and is made to if it has not gone in time.
  const std::string goodbye = std::string(R"({"id": 0, "method": "Browser.close"})") + '\0';
  send(socket_, goodbye.data(), goodbye.size(), MSG_NOSIGNAL);
  ssize_t count = 1;
  for (std::array<char, 4096> piece{}; count > 0;)
    count = read(socket_, piece.data(), piece.size());
  if (count < 0) kill(process_, SIGKILL);
  close(socket_);
  waitpid(process_, nullptr, 0);
}

void Browser::open(const std::string& path, int width, bool on_paper) {
  call("Emulation.setEmulatedMedia", {{"media", on_paper ? "print" : "screen"}});
  call("Emulation.setDeviceMetricsOverride",
       {{"width", width}, {"height", 800}, {"deviceScaleFactor", 1}, {"mobile", false}});
  url_ = "file://" + path;
  visit_ = {};
  loaded_ = false;
  call("Page.navigate", {{"url", url_}});
  while (!loaded_) receive();
}

Json Browser::evaluate(const std::string& expression) {
  const Json reply =
      call("Runtime.evaluate",
           {{"expression", expression}, {"returnByValue", true}, {"awaitPromise", true}});
  if (reply.contains("exceptionDetails")) throw std::runtime_error(reply.dump());
  return reply.at("result").value("value", Json());
}

Json Browser::call(const std::string& method, const Json& params) {
  Json request = {{"id", ++calls_}, {"method", method}, {"params", params}};
  if (!session_.empty()) request["sessionId"] = session_;
  const std::string bytes = request.dump() + '\0';
  if (send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL) < std::ssize(bytes)) {
    throw std::runtime_error("Chromium has gone:\n" + file_contents(log_.path()));
  }
  Json reply = receive();
  while (reply.value("id", 0) != calls_) reply = receive();
  if (reply.contains("error")) throw std::runtime_error(method + ": " + reply.dump());
  return reply.at("result");
}

Json Browser::receive() {
  while (unread_.find('\0') == std::string::npos) {
    std::array<char, 1U << 16U> piece{};
    const ssize_t count = read(socket_, piece.data(), piece.size());
    if (count <= 0) throw std::runtime_error("Chromium is silent:\n" + file_contents(log_.path()));
    unread_.append(piece.data(), count);
  }
  const std::size_t end = unread_.find('\0');
  Json message = Json::parse(unread_.substr(0, end));
  unread_.erase(0, end + 1);

  const std::string event = message.value("method", "");
  if (event == "Page.loadEventFired") loaded_ = true;
  if (event == "Runtime.consoleAPICalled" || event == "Runtime.exceptionThrown" ||
      event == "Log.entryAdded") {
    visit_.console.push_back(message.at("params").dump());
  }
  if (event == "Network.requestWillBeSent") {
    const std::string url = message.at("params").at("request").at("url");
    if (url != url_ && !url.starts_with("data:")) visit_.requests.push_back(url);
  }
  return message;
}

}  // namespace forecheck
