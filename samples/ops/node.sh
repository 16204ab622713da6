#!/bin/sh
# Pretends to work on a node, and changes nothing. The health check of web-2 fails, to show a roll-back.
say() { echo "$1"; sleep "${PAUSE:-1}"; }
case "$1" in
  drain) say "Moving connections off $2"; say "$2 has no connections" ;;
  undrain) say "Sending traffic to $2 again" ;;
  install) say "Downloading the patch"; say "Installed on $2, for $ERRAND_REQUESTER" ;;
  uninstall) say "Removing the patch from $2"; say "$2 is as it was" ;;
  health)
    say "Asking $2 how it is"
    if [ "$2" = web-2 ]; then echo "$2 answers 503" >&2; exit 1; fi
    echo "$2 is healthy"
    ;;
esac
