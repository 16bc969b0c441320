#pragma once

// The testing kit, for any test framework. <rill/testing/catch2.hpp> adds matchers and a generator.

#include <rill/rill.hpp>
#include <rill/testing/against_host.hpp>
#include <rill/testing/call.hpp>
#include <rill/testing/compare.hpp>
#include <rill/testing/scopes.hpp>
