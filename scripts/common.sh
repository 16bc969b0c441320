# shellcheck shell=bash
# Sourced by the scripts here and in .ci/.

set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
jobs=${RILL_JOBS:-$(nproc)}

# What any program that uses Rill needs. PoCL is the CPU device.
base_packages=(g++ cmake ninja-build libboost-dev ocl-icd-opencl-dev opencl-clhpp-headers pocl-opencl-icd)

fail() {
  echo "$(basename "$0"): $*" >&2
  exit 1
}

is_installed() { [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]]; }

# Installs those of the Debian packages that are missing, as root or through sudo.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This system has no apt, so nothing is installed. It needs its own forms of: $*"
    return
  fi
  local missing=() package as_root=()
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "there is no sudo here. As root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  echo "Installing: ${missing[*]}"
  # One unreachable source fails the update, though the others may have all that is needed.
  "${as_root[@]}" apt-get update -qq || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
    -o DPkg::Lock::Timeout=120 "${missing[@]}" >/dev/null ||
    fail "the installation failed. As root, run: apt-get install ${missing[*]}"
}

# configure PRESET [OPTION...] makes build/PRESET, and prints the packages for want of which it left programs out.
configure() {
  local output
  output=$(cd "$root" && cmake --preset "$@" 2>&1) ||
    fail "CMake failed (Rill needs version 3.25 or later):"$'\n'"$output"
  sed -n 's/.*Leaving out .*, which needs //p' <<<"$output" | tr ' ' '\n' | sort -u
}

# As `configure`, but installs those packages.
configure_all() {
  local wanted
  wanted=$(configure "$@")
  [[ -n $wanted ]] || return 0
  # shellcheck disable=SC2086
  install_packages $wanted
  wanted=$(configure "$@")
  [[ -n $wanted ]] || return 0
  [[ -z ${RILL_STRICT:-} ]] || fail "CMake does not find: ${wanted//$'\n'/ }"
  echo "Some programs are left out, because CMake does not find: ${wanted//$'\n'/ }"
}
