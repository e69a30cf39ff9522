# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# An apt of our own, which downloads packages to be unpacked under build/. It has
# its own state, so nothing is installed on the host, and root is not needed.

# Prints the address of the host's Debian mirror.
debian_mirror() {
	# shellcheck disable=SC2016
	apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' |
		awk '$1 ~ /^(bookworm|trixie|stable|oldstable)$/ && !found++ { print $2 }' |
		grep . || die "apt has no Debian mirror"
}

# Fetches the lists of the suites named, or else those of the host's own sources:
# apt_open DIRECTORY ARCHITECTURE [SUITE...]
apt_open() {
	local mirror suite
	apt_state=$1
	apt_options=(-o APT::Architecture="$2" -o APT::Architectures="$2"
		-o Dir::State="$1" -o Dir::State::status=/dev/null -o Dir::Cache="$1"
		-o Acquire::Languages=none -o Acquire::Retries=3
		-o APT::Sandbox::User="$(id -un)" -o Debug::NoLocking=1)
	rm -rf "$1"
	mkdir -p "$1"/{lists,archives}/partial
	if (($# > 2)); then
		mirror=$(debian_mirror) || exit
		for suite in "${@:3}"; do
			echo "${apt_kind:-deb} $mirror $suite main"
		done >"$1/sources.list"
		apt_options+=(-o Dir::Etc::SourceList="$1/sources.list" -o Dir::Etc::SourceParts=-)
	fi
	# Not every source of the host's carries every architecture.
	apt-get -qq "${apt_options[@]}" update 2>"$1/log" || true
}

apt_download() {
	(cd "$apt_state/archives" && apt-get -qq "${apt_options[@]}" "$@") && return
	cat "$apt_state/log" >&2
	die "cannot download Debian's packages"
}

# Downloads these packages alone.
apt_fetch() {
	apt_download download "$@"
}

# Downloads these packages, and all that they depend on.
apt_fetch_with_dependencies() {
	apt_download install -y --download-only --no-install-recommends "$@"
}

# Prints the packages that these depend on directly. A name may end in /SUITE.
apt_dependencies() {
	apt-cache "${apt_options[@]}" show --no-all-versions "$@" | sed -n 's/^Depends: //p' |
		tr , '\n' | awk '{ print $1 }'
}

# Unpacks what was downloaded into a new tree with a merged /usr: apt_unpack DIRECTORY
apt_unpack() {
	local dir deb link
	rm -rf "$1"
	for dir in bin sbin lib lib32 lib64 libo32; do
		mkdir -p "$1/usr/$dir"
		ln -s "usr/$dir" "$1/$dir"
	done
	for deb in "$apt_state"/archives/*.deb; do
		dpkg-deb --fsys-tarfile "$deb" | tar -C "$1" -x --keep-directory-symlink \
			--no-same-owner --exclude=./usr/share/{doc,man,locale}
	done
	# The tree must not lead to the host's files.
	find "$1" -type l -lname '/*' | while read -r link; do
		ln -sfnr "$1$(readlink "$link")" "$link"
	done
	rm -rf "$apt_state"
}
