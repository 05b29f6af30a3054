// Reads a record into columns, as score does, and does nothing with it. Usage: audit_read FILE

#include <cstdio>
#include <exception>

#include "forecheck/screen/read_dataset.hpp"

int main(int count, char** arguments) try {
  forecheck::RecordOptions options;
  options.files.assign(arguments + 1, arguments + count);
  return forecheck::read_dataset(options, {forecheck::ReadFor::kScores}).panels.empty() ? 1 : 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
