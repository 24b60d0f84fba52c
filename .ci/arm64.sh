# shellcheck shell=bash
# The optional step arm64: the core, cross-compiled on x86-64 and run under qemu-user.

# Unpacks TBB for arm64 in a folder, with package lists of its own, so that the system gains no second architecture.
unpack_arm64_tbb() (
  mkdir -p "$1/lists/partial"
  cd "$1" || exit
  local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)"
    -o Dir::State::Lists="$PWD/lists" -o Dir::State::status=/dev/null -o Dir::Cache="$PWD")
  "${apt[@]}" update || echo "Some package lists could not be updated; trying those at hand." >&2
  "${apt[@]}" download libtbb-dev libtbb12 libtbbmalloc2 libtbbbind-2-5
  for package in *.deb; do dpkg-deb --extract "$package" .; done
)

step_arm64() {
  install_packages g++-aarch64-linux-gnu qemu-user
  local tbb=$PWD/build-arm64/tbb
  [[ -d $tbb/usr ]] || unpack_arm64_tbb "$tbb"

  cmake --preset arm64 -DTBB_DIR="$tbb/usr/lib/aarch64-linux-gnu/cmake/TBB"
  cmake --build build-arm64 --target test_core print_results
  # The oldest arm64 processor that qemu has. What follows proves nothing unless NEON is in use.
  local qemu=(qemu-aarch64 -cpu cortex-a53 -L /usr/aarch64-linux-gnu)
  "${qemu[@]}" build-arm64/bin/print_results 2>&1 >build-arm64/results.txt | grep -x NEON
  "${qemu[@]}" build-arm64/bin/test_core --test-case='*the bits of one scalar thread' | tee build-arm64/test.txt
  grep -Eq 'test cases: +1 \| +1 passed' build-arm64/test.txt  # doctest also passes when no name matches

  cmake --preset core
  cmake --build build-core --target print_results
  build-core/bin/print_results | cmp - build-arm64/results.txt
  echo "arm64 and x86-64 give the same bits"
}
