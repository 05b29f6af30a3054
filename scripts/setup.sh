# Sourced by the other scripts. All that it prints goes to standard error.

root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

# Installs those of the Debian packages listed in scripts/packages/$1.txt, ... that are missing.
install_packages() {
  local list wanted=() missing sudo=()
  for list in "$@"; do mapfile -t -O "${#wanted[@]}" wanted <"$root/scripts/packages/$list.txt"; done
  # environment.yml has brought the compiler and the libraries.
  [[ $* != build || ! ${CONDA_PREFIX:-} || $(command -v c++) != "$CONDA_PREFIX"/* ]] || return 0
  if ! command -v dpkg-query >/dev/null; then
    echo "forecheck: not a Debian system, so assuming the equivalents of: ${wanted[*]}" >&2
    return
  fi
  mapfile -t missing < <(comm -23 <(printf '%s\n' "${wanted[@]}" | sort -u) \
    <(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "${wanted[@]}" 2>/dev/null |
      sed -n 's/^installed //p' | sort -u))
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || sudo=(sudo)
  echo "forecheck: installing ${missing[*]}" >&2
  quietly "${sudo[@]}" apt-get update
  quietly "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y --no-install-recommends "${missing[@]}"
}

# Shows a command's output only if it fails. Standard input is left for the product to read.
quietly() {
  local output
  output=$("$@" </dev/null 2>&1) && return
  printf '%s\nforecheck: this failed: %s\n' "$output" "$*" >&2
  exit 2
}

# build PRESET TARGET [OPTION...]: brings a target up to date, with CMake options such as
# FORECHECK_TESTS switched on. It is silent when there is nothing to do. Warnings are errors only
# if FORECHECK_STRICT is set, so that a newer compiler does not stop a user's build.
build() {
  local preset=$1 target=$2 folder=$root/build/$1 option
  shift 2
  [[ ! ${FORECHECK_STRICT:-} ]] || set -- "$@" CMAKE_COMPILE_WARNING_AS_ERROR
  mkdir -p "$folder"
  (
    flock 9 # Two commands of one pipeline may both get here.
    [[ -f $folder/build.ninja ]] || quietly cmake -S "$root" --preset "$preset"
    for option in "$@"; do
      grep -qx "$option:BOOL=ON" "$folder/CMakeCache.txt" ||
        quietly cmake -S "$root" --preset "$preset" "-D$option:BOOL=ON"
    done
    # Ninja's progress is worth showing; its lines about having nothing to do are not.
    ninja -C "$folder" -j "$jobs" "$target" </dev/null 2>&1 | show_build >&2 || exit 2
  ) 9>"$folder/.lock"
}

show_build() {
  local line started=
  while IFS= read -r line; do
    case $line in
    'ninja: Entering'* | 'ninja: no work'* | *'Re-checking globbed'*) ;;
    \[[0-9]*)
      [[ $started ]] || echo "forecheck: building; the first time takes a few minutes"
      started=yes
      [[ ! -t 1 ]] || printf '\r\033[K%s' "${line%% *}"
      ;;
    *) printf '%s\n' "$line" ;;
    esac
  done
  [[ ! $started || ! -t 1 ]] || printf '\r\033[K'
}

# python_environment NAME REQUIREMENTS: keeps a virtual environment in build/NAME up to date.
python_environment() {
  local folder=$root/build/$1
  cmp -s "$2" "$folder/installed.txt" && return
  echo "forecheck: installing $(xargs <"$2") into build/$1" >&2
  quietly python3 -m venv "$folder"
  quietly "$folder/bin/pip" install -r "$2"
  cp "$2" "$folder/installed.txt"
}

# Makes build/python, the environment that the Python module is built and tested in.
prepare_python() {
  install_packages python
  python_environment python "$root/scripts/packages/test-python.txt"
}
