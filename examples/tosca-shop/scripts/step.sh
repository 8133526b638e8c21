#!/bin/sh
set -eu
cd "$HOME"
echo "$instance $step${detail:+ $detail}" | tee -a "$journal"
