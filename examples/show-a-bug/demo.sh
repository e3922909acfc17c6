#!/bin/bash
# From a recording of a bug to a merged fix and its screen diff, with no model.
# Needs an X11 desktop, and Debian's xdotool, python3-gi and gir1.2-gtk-3.0. Keep your hands off while it records.
#   bash demo.sh NEW_FOLDER
set -euo pipefail
example=$(cd "$(dirname "$0")" && pwd)
mkdir "${1:?Name a new folder for the project}"
cd "$1"
cp "$example"/shop/*.py .
chmod +x shop.py
printf '%s\n' __pycache__ '*.html' '*.log' > .gitignore
git init --quiet
git config user.name Example
git config user.email example@example.com
git add .
git commit --quiet -m 'Open the shop'

# 1. Show the bug. xdotool plays the person, and --expect says what should have happened.
terminator record -o coupon.yml --expect 'role:Text && name:"Total 27.00"' -- ./shop.py > record.log &
recorder=$!
trap 'kill "$recorder" 2> /dev/null || true' EXIT
printed() {
  timeout 90 sh -c 'until grep -q "$0" record.log; do kill -0 "$1" 2> /dev/null || exit 1; sleep 0.2; done' \
    "$1" "$recorder"
}
printed 'Ctrl+C'
window=$(xdotool getactivewindow)
eval "$(xdotool getwindowgeometry --shell "$window")"
# The window has six rows of one height.
click_row() {
  xdotool mousemove --window "$window" $((WIDTH * 2 / 3)) $((12 + (HEIGHT - 24) * (2 * $1 - 1) / 12)) sleep 0.5 click 1 sleep 0.5
}
click_row 1
xdotool type 4
click_row 2
xdotool type --delay 60 tea10
click_row 3
printed 'click Button "Order"'
kill -TERM "$recorder"
wait "$recorder"
kill "$(xdotool getwindowpid "$window")"
cat record.log

# 2. Get the fix. Without this PATH, your own agent does the work.
PATH="$example/agent:$PATH" workflow-mcp fix --recording coupon.yml --runner claude \
  --test 'python3 -m unittest' -p 'A coupon in small letters takes nothing off'
workflow-mcp report fix-coupon
workflow-mcp merge fix-coupon

# 3. See what it changed on screen. The exit code 1 says that something did.
terminator compare coupon.yml --base HEAD~1 --html screens.html || [ $? = 1 ]
