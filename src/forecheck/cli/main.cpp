#include "forecheck/cli/program.hpp"

int main(int argc, char** argv) { return forecheck::cli::run_program(argc, argv); }
