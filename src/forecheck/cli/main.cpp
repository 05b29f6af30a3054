#include <array>
#include <exception>
#include <new>

#include "forecheck/cli/commands.hpp"
#include "forecheck/cli/flags.hpp"
#include "forecheck/cli/terminal.hpp"

int main(int argc, char** argv) {
  using namespace forecheck::cli;
  try {
    const std::array commands = {audit_command(),     score_command(),  simulate_command(),
                                 attack_command(),    replay_command(), challenge_command(),
                                 reproduce_command(), list_command()};
    const Command* command = parse(commands, argc, argv);
    return command == nullptr ? kRan : command->run();
  } catch (const std::bad_alloc&) {
    print_error("out of memory\n  Keep fewer rows with --where, or use fewer --threads.");
  } catch (const std::exception& error) {
    print_error(error.what());
  }
  return kBadInput;
}
