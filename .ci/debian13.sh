# shellcheck shell=bash
# The optional step debian13: the README's two commands, in a Debian 13 root. It needs root's rights.
#
# The root is kept, with its packages and its compiler cache. Remove it to start from a bare system again.
debian13_root=${PLANISH_DEBIAN13_ROOT:-build-debian13}

# The root reaches Debian and PyPI as this machine does: by the same mirror, proxies and certificates.
make_debian13_root() {
  local mirror
  # shellcheck disable=SC2016  # apt expands it
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  debootstrap --variant=minbase trixie "$debian13_root" ${mirror:+"$mirror"}
  apt-config dump Acquire::http Acquire::https >"$debian13_root/etc/apt/apt.conf.d/50host"
  local setting
  for setting in /etc/pip.conf /usr/local/share/ca-certificates; do
    if [[ -e $setting ]]; then cp -rL --parents "$setting" "$debian13_root"; fi
  done
  mkdir "$debian13_root/planish"
}

# What is mounted here, and what is started here, ends with the command.
in_debian13_root() {
  local settings
  mapfile -t settings < <(env | grep -iE '^(pip_[a-z_]+|[a-z]+_proxy)=')
  # shellcheck disable=SC2016  # the inner shell expands them
  unshare --mount --pid --kill-child sh -ec 'mount -t proc proc "$0/proc"; mount --rbind /dev "$0/dev"; chroot "$0" "$@"' \
    "$debian13_root" env --ignore-environment --chdir=/planish HOME=/root PATH=/usr/sbin:/usr/bin "${settings[@]}" "$@"
}

step_debian13() {
  install_packages debootstrap
  [[ -d $debian13_root/planish ]] || make_debian13_root
  find "$debian13_root/planish" -mindepth 1 -delete
  sources | tar --create --files-from=- | tar --extract --directory="$debian13_root/planish"
  in_debian13_root ./setup.sh
  in_debian13_root ./setup.sh test
}
