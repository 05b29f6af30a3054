#pragma once

#include <sys/types.h>
#include <nlohmann/json.hpp>

#include <string>
#include <vector>

#include "support/temp_file.hpp"

namespace forecheck {

/// The `chromium` on the PATH, headless, driven by its DevTools protocol over a pipe. It can look
/// up no host. Each function throws if the browser fails or falls silent.
class Browser {
 public:
  struct Visit {
    std::vector<std::string> requests;  ///< For anything but the page and its data: URLs.
    std::vector<std::string> console;   ///< Every message, warning and uncaught error.
  };

  Browser();
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;
  ~Browser();

  /// Loads a file in a window so many pixels wide, styled for a screen or for paper.
  void open(const std::string& path, int width, bool on_paper = false);

  /// The value of a JavaScript expression on the open page.
  [[nodiscard]] nlohmann::json evaluate(const std::string& expression);

  /// What has happened since the page was opened.
  [[nodiscard]] const Visit& visit() const noexcept { return visit_; }

 private:
  nlohmann::json call(const std::string& method, const nlohmann::json& params);
  nlohmann::json receive();

  TempFile log_{"chromium.log", ""};  ///< Its folder holds the profile.
  pid_t process_ = 0;
  int socket_ = -1;
  std::string unread_;
  std::string session_;
  int calls_ = 0;
  std::string url_;
  bool loaded_ = false;
  Visit visit_;
};

}  // namespace forecheck
