#pragma once

#include <chrono>
#include <fstream>
#include <string>
#include <thread>

namespace forecheck {

/// Whether the process whose number is in a file ends within ten seconds. A zombie has ended.
inline bool ends_soon(const std::string& pid_file) {
  std::string pid;
  if (!(std::ifstream(pid_file) >> pid)) return false;
  for (int look = 0; look < 1000; ++look) {
    std::string status;
    std::getline(std::ifstream("/proc/" + pid + "/stat"), status);
    if (status.empty() || status.find(") Z") != std::string::npos) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return false;
}

}  // namespace forecheck
