#!/bin/sh
# launch.sh NODE SCRIPT [ARGUMENT...]
#
# Runs SCRIPT with NODE or, once that has been upgraded or removed, with another Node that is new enough. It always ends
# in `exec`, since the script knows its host as its parent process.

is_new_enough() {
  [ -x "$1" ] || return
  case $("$1" --version 2>/dev/null </dev/null) in
    v20.19.* | v20.[2-9][0-9].* | v2[1-9].* | v[3-9][0-9].*) ;;
    *) return 1 ;;
  esac
}

installed=$1
shift

is_new_enough "$installed" && exec "$installed" "$@"

data=${XDG_DATA_HOME:-$HOME/.local/share}
for node in \
  /opt/homebrew/bin/node /opt/homebrew/opt/node@*/bin/node /home/linuxbrew/.linuxbrew/bin/node \
  "${NVM_DIR:-$HOME/.nvm}"/versions/node/*/bin/node \
  "${FNM_DIR:-$data/fnm}"/node-versions/*/installation/bin/node \
  "${VOLTA_HOME:-$HOME/.volta}"/tools/image/node/*/bin/node \
  "${ASDF_DATA_DIR:-$HOME/.asdf}"/installs/nodejs/*/bin/node \
  "${MISE_DATA_DIR:-$data/mise}"/installs/node/*/bin/node; do
  is_new_enough "$node" && exec "$node" "$@"
done

# A project can change the PATH, so it comes last, and without its relative entries. What it holds may be a shim that
# would stay as the script's parent, so the shim is asked for the Node behind it.
folders=$PATH:/usr/local/bin:/usr/bin:
while [ -n "$folders" ]; do
  node=${folders%%:*}/node
  folders=${folders#*:}
  case $node in
    /*) is_new_enough "$node" && node=$("$node" -p process.execPath </dev/null) && exec "$node" "$@" ;;
  esac
done

echo "crosstalk needs Node 20.19 or later, and $installed no longer is one. Install Node, then restart this session." >&2
exit "${CROSSTALK_STATUS_WITHOUT_NODE:-127}"
