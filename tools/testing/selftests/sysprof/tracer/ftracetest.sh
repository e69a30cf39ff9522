#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Runs our cases under the kernel's own ftracetest, from the tree in FTRACETEST.
set -e
cd "${FTRACETEST:-../../../linux/tools/testing/selftests/ftrace}"
exec sh ./ftracetest --ktap --fail-unsupported --logdir "$(mktemp -d)" test.d/tracer/sysprof*.tc
