#!/bin/sh
# Cargo runs rustc through this in the device build. Build scripts and macros are for the host.
for argument; do
    [ "$argument" = --target ] && is_for_device=1
done
[ -n "$is_for_device" ] || exec "$@" --cfg gpu_math_nested
[ -n "$CARGO_CRATE_NAME" ] || exec "$@" --cfg gpu_math_device

# The user's assertions are the host's. `-Cdebug-assertions` would also add those inside `core`.
case $CARGO_CRATE_NAME in
    gpu_math | gpu_math_intrinsics) ;;
    *) set -- "$@" ${GPU_MATH_DEBUG_ASSERTIONS:+--cfg debug_assertions} ;;
esac

# Above level 0, rustc copies barriers onto divergent paths and folds escapes out of sight.
# The audit also wants the functions that nothing calls, in the crates that ask for it.
exec "$@" --cfg gpu_math_device --cap-lints=allow --emit=llvm-bc,mir \
    -Copt-level=0 -Cno-prepopulate-passes -Ccodegen-units=1 -Csymbol-mangling-version=v0 \
    -Cdebuginfo=line-tables-only -Ccollapse-macro-debuginfo=yes -Csplit-debuginfo=off \
    -Cinstrument-coverage=no -Cdebug-assertions=off -Coverflow-checks=off ${GPU_MATH_AUDITED:+-Clink-dead-code}
