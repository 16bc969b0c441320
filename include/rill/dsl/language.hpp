#pragma once

// Everything that can stand inside a kernel.

#include <rill/dsl/arrays.hpp>
#include <rill/dsl/assignment.hpp>
#include <rill/dsl/atomic.hpp>
#include <rill/dsl/cast.hpp>
#include <rill/dsl/combine.hpp>
#include <rill/dsl/common.hpp>
#include <rill/dsl/complex.hpp>
#include <rill/dsl/control.hpp>
#include <rill/dsl/geometric.hpp>
#include <rill/dsl/group.hpp>
#include <rill/dsl/integer.hpp>
#include <rill/dsl/math.hpp>
#include <rill/dsl/operators.hpp>
#include <rill/dsl/parameters.hpp>
#include <rill/dsl/print.hpp>
#include <rill/dsl/relational.hpp>
#include <rill/dsl/two_results.hpp>
#include <rill/dsl/value.hpp>
#include <rill/dsl/variable.hpp>
