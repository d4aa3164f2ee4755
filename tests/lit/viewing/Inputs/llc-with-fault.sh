#!/bin/sh
# An llc that turns 77 into 76.
if [ "$1" = --version ]; then
    exec llc "$@"
fi
sed 's/i32 77/i32 76/' | llc "$@"
