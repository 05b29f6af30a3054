// GCC cannot see that the library reads its seconds before it uses them.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <date/date.h>
#pragma GCC diagnostic pop

#include <sstream>

#include "forecheck/table/cells/moment.hpp"

namespace forecheck::table {

std::optional<Moment> parse_formatted_moment(std::string_view text,
                                             const std::string& date_format) {
  std::istringstream stream{std::string(text)};
  date::sys_time<std::chrono::microseconds> time;
  date::from_stream(stream, date_format.c_str(), time);
  if (stream.fail() || stream.peek() != std::istringstream::traits_type::eof()) return std::nullopt;
  const double seconds = std::chrono::duration<double>(time.time_since_epoch()).count();
  return Moment{.kind = Moment::Kind::kDate, .readings = {seconds, seconds, seconds}};
}

}  // namespace forecheck::table
