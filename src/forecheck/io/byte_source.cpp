#include "forecheck/io/byte_source.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <new>
#include <utility>

namespace forecheck::reading {

// Without O_NONBLOCK, nothing could stop the wait for a named pipe's writer.
ByteSource::ByteSource(const std::string& path, std::string name, Progress progress)
    : name_(std::move(name)),
      progress_(std::move(progress)),
      descriptor_(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                              : open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  if (descriptor_ < 0) {
    const std::string why = std::strerror(errno);
    throw InputError(Location{name_}, "cannot be opened: " + why,
                     "Check the file's name and folder.");
  }
}

ByteSource::~ByteSource() {
  if (zip_) inflateEnd(zip_.get());
  close(descriptor_);
}

std::uint64_t ByteSource::size() const {
  struct stat status = {};
  return !zip_ && fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
}

std::size_t ByteSource::read(char* out, std::size_t size) {
  if (!std::exchange(has_begun_, true)) look_for_gzip();
  return zip_ ? read_zipped(out, size) : read_raw(out, size);
}

void ByteSource::look_for_gzip() {
  std::string first(2, '\0');
  first.resize(read_raw(first.data(), first.size()));
  ahead_ = std::move(first);
  if (ahead_ != "\x1f\x8b") return;
  constexpr int kGzipOnly = 16;
  zip_ = std::make_unique<z_stream>();
  if (inflateInit2(zip_.get(), kGzipOnly + MAX_WBITS) != Z_OK) throw std::bad_alloc();
  zipped_.resize(std::size_t{1} << 16U);
}

std::size_t ByteSource::read_raw(char* out, std::size_t size) {
  constexpr int kPatience = 200;  // Milliseconds.
  std::size_t filled = ahead_.copy(out, size);
  ahead_.erase(0, filled);
  while (filled < size && !has_ended_) {
    pollfd waiting{descriptor_, POLLIN, 0};
    const int ready = poll(&waiting, 1, kPatience);
    const ssize_t count = ready > 0 ? ::read(descriptor_, out + filled, size - filled) : -1;
    if (count >= 0) {
      filled += count;
      has_ended_ = count == 0;
    } else if (ready != 0 && errno != EINTR && errno != EAGAIN) {
      const bool is_folder = errno == EISDIR;
      const std::string why = std::strerror(errno);
      throw InputError(
          Location{name_}, "cannot be read: " + why,
          is_folder
              ? "Name a file that holds a table. For a forecast hub's folder, pass ⟦--hub DIR⟧."
              : "Name a file that holds a table.");
    } else if (ready != 0 || isatty(descriptor_) == 0) {  // Or it would draw over the typing.
      progress_.update("reading", 0, 0);
    }
  }
  return filled;
}

// Not gzread(), which takes a member with a damaged start for the end of the file.
std::size_t ByteSource::read_zipped(char* out, std::size_t size) {
  z_stream& zip = *zip_;
  zip.next_out = reinterpret_cast<Bytef*>(out);
  zip.avail_out = static_cast<uInt>(size);
  while (zip.avail_out > 0) {
    if (zip.avail_in == 0) {
      zip.next_in = reinterpret_cast<Bytef*>(zipped_.data());
      zip.avail_in = static_cast<uInt>(read_raw(zipped_.data(), zipped_.size()));
      if (zip.avail_in == 0 && !is_in_member_) break;
    }
    const int status = inflate(&zip, Z_NO_FLUSH);
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status != Z_OK && status != Z_STREAM_END) {
      throw InputError(Location{name_}, "the gzip data is damaged or cut short",
                       "Fetch or compress the file again.");
    }
    is_in_member_ = status == Z_OK;
    if (!is_in_member_) inflateReset(&zip);
  }
  return size - zip.avail_out;
}

}  // namespace forecheck::reading
