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
#include "forecheck/core/text.hpp"
#include "forecheck/table/missing_flag.hpp"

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
  } catch (const MissingFlag& error) {
    std::string message = error.what();
    std::string command = "forecheck ";
    for (int i = 1; i < argc; ++i) command += shell_word(argv[i]) + " ";
    print_error(message.insert(message.find("--", message.rfind('\n')), command));
  } catch (const std::bad_alloc&) {
    print_error("out of memory\n  Keep fewer rows with --where, or use fewer --threads.");
  } catch (const std::exception& error) {
    print_error(error.what());
  }
  return kBadInput;
}

}  // namespace forecheck::cli
