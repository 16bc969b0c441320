# shellcheck shell=bash
# Sourced by the stages.

source "$(dirname "${BASH_SOURCE[0]}")/../scripts/common.sh"
cd "$root"

# Makes warnings and missing libraries errors.
export RILL_STRICT=1

# The versions of LLVM's tools differ in what they accept, so one is named. Debian 12 and Ubuntu 24.04 have it.
llvm=${RILL_LLVM:-16}

# Writes a source that includes every header of the library, and prints its path.
all_headers() {
  mkdir -p build/ci
  (cd include && find rill -name '*.hpp' | sort | sed 's/.*/#include <&>/') >"build/ci/$1.cpp"
  echo "build/ci/$1.cpp"
}

# Where the opt-in headers find MPI, if it is installed.
mapfile -t header_flags < <(printf '%s\n' -std=c++20 -Iinclude -DOMPI_SKIP_MPICXX
  pkg-config --cflags-only-I mpi-cxx 2>/dev/null | grep -o -- '-I[^ ]*' | sed 's/^-I/-isystem/')
