#!/bin/sh
# Writes the extension to the file given, or to dist/rulelawyer.vsix. Needs Node.js 20 or later.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
out=${1:-$here/../../dist/rulelawyer.vsix}
mkdir -p "$(dirname "$out")"
out=$(cd "$(dirname "$out")" && pwd)/$(basename "$out")

# In a copy, so that npm leaves nothing in the checkout.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp "$here"/*.json "$here"/*.js "$here/../../LICENSE" "$work"
cd "$work"
npm install --silent --no-package-lock --ignore-scripts
node --check extension.js
npx --yes @vscode/vsce@3 package --allow-missing-repository --out "$out"
