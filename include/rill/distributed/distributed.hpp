#pragma once

// Work that one device cannot hold: buffers over several devices, and host data in chunks.
// <rill/distributed/mpi.hpp> adds clusters of MPI ranks.

#include <rill/distributed/chunks.hpp>
#include <rill/distributed/combine.hpp>
#include <rill/distributed/mapped_file.hpp>
#include <rill/distributed/partitioned.hpp>
#include <rill/rill.hpp>
