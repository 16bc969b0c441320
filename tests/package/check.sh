#!/usr/bin/env bash
# check.sh CASE [ARGUMENT], with the environment that CMakeLists.txt sets.
set -euxo pipefail

here=$SOURCE/tests/package
work=$BUILD/tests/package/work
# The space and the move from where it was installed are part of the test.
prefix="$work/installed here/rill-$VERSION"

archive() {
  rm -rf "$work"
  mkdir -p "$work/installed here"
  "$CPACK" --config "$BUILD/CPackConfig.cmake" -B "$work/archive"
  tar -xf "$work/archive/rill-$VERSION.tar.gz" -C "$work/installed here"
  rm -r "$work/archive"
  diff -r "$SOURCE/include" "$prefix/include"
  cmp "$SOURCE/LICENSE" "$prefix/share/doc/rill/LICENSE"
  [[ -z $(grep -rlF -e "$SOURCE/" -e "$BUILD/" "$prefix/share") ]]
}

installed() {
  "$CMAKE" -S "$here/consumer" -B "$work/$1" -DCMAKE_PREFIX_PATH="$prefix" -DVERSION="$VERSION" -DFORM="$1"
  "$CMAKE" --build "$work/$1" --parallel 1
  "$work/$1/consumer"
  # rill::compiled is built only for those who link it.
  [[ $1 == compiled || -z $(find "$work/$1" -name '*rill_compiled.a') ]]
}

fetch_content() {
  mkdir "$work/origin"
  cp -R "$SOURCE"/{CMakeLists.txt,LICENSE,bench,cmake,examples,include,tests} "$work/origin"
  git -C "$work/origin" init --quiet --initial-branch=main
  git -C "$work/origin" add .
  git -C "$work/origin" -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false commit --quiet -m Copy
  "$CMAKE" -S "$here/fetched" -B "$work/fetched" -DURL="file://$work/origin"
  "$CMAKE" --build "$work/fetched" --parallel 1
  [[ $("$work/fetched/version") == "$VERSION on "?* ]]
  [[ $(find "$work/fetched" -name '*.o' | wc -l) == 1 ]]
}

pkg_config() {
  export PKG_CONFIG_PATH="$prefix/share/pkgconfig"
  [[ $(pkg-config --modversion rill) == "$VERSION" ]]
  pkg-config --cflags --libs rill | xargs "$CXX" -std=c++20 "$here/fetched/version.cpp" -o "$work/version"
  [[ $("$work/version") == "$VERSION on "?* ]]
}

example() {
  local build
  build=$work/example_$(basename "$1")
  "$CMAKE" -S "$1" -B "$build" -DCMAKE_PREFIX_PATH="$prefix"
  "$CMAKE" --build "$build" --parallel 1
  "$CTEST" --test-dir "$build" --output-on-failure --no-tests=error
}

"$@"
