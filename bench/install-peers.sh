#!/usr/bin/env bash
# Unpacks Debian trixie's nats-server and ntfy where the benchmark looks for them. It changes nothing in the system.
# Works on Debian 12 and later, from the mirror that apt already uses.
set -euo pipefail
target="$(cd "$(dirname "$0")/.." && pwd)/node_modules/.cache/peers"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE)' | awk '$2 ~ /^(bookworm|trixie)$/ { found = $1 } END { print found }')
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] ${mirror:?apt knows no Debian mirror} trixie main" >sources.list
mkdir -p lists/partial "$target"
trixie() {
  apt-get -qq -o Dir::Etc::sourcelist="$work/sources.list" -o Dir::Etc::sourceparts=- -o Dir::State::lists="$work/lists" \
    -o Dir::Cache="$work" -o APT::Sandbox::User="$(id -un)" "$@"
}
trixie update
trixie download nats-server ntfy
for package in *.deb; do dpkg --extract "$package" .; done
cp usr/sbin/nats-server usr/bin/ntfy "$target"
