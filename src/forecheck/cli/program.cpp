#include "forecheck/cli/program.hpp"

#include <array>
#include <exception>
#include <new>
#include <utility>

#include "forecheck/cli/commands.hpp"
#include "forecheck/cli/flags.hpp"
#include "forecheck/cli/html_file.hpp"
#include "forecheck/cli/record_flags.hpp"
#include "forecheck/cli/terminal.hpp"

namespace forecheck::cli {

int run_program(int argc, const char* const* argv, TableSupplier supplier) {
  try {
    set_table_supplier(std::move(supplier));
    remember_command_line(argc, argv);
    const std::array commands = {audit_command(),  score_command(),     compare_command(),
                                 plan_command(),   simulate_command(),  attack_command(),
                                 replay_command(), challenge_command(), reproduce_command(),
                                 list_command()};
    const Command* command = parse(commands, argc, argv);
    return command == nullptr ? kRan : command->run();
  } catch (const std::bad_alloc&) {
    print_error("out of memory\n  Keep fewer rows with --where, or use fewer --threads.");
  } catch (const std::exception& error) {
    print_error(error.what());
  }
  return kBadInput;
}

}  // namespace forecheck::cli
