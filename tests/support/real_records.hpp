#pragma once

#include <gtest/gtest.h>

#include <filesystem>

namespace forecheck {

/// Published records, which are not ours to distribute.
inline constexpr const char* kRealRecords = FORECHECK_SOURCE_DIR "/../shared/data";

/// A fixture whose tests skip, visibly, where those records are absent.
class WithRealRecords : public testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(kRealRecords)) GTEST_SKIP() << "no records in " << kRealRecords;
  }
};

}  // namespace forecheck
