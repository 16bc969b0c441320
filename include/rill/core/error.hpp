#pragma once

#include <stdexcept>
#include <string>

namespace rill {

/// The base of everything Rill throws. Each message starts with "rill: ".
class Error : public std::runtime_error {
public:
  explicit Error(const std::string& message) : std::runtime_error("rill: " + message) {}
};

/// Shapes, lengths or overlaps that do not fit. Thrown before anything runs.
class ShapeError : public Error {
public:
  using Error::Error;
};

/// A kernel's lambda broke a rule that the C++ compiler cannot check.
class TraceError : public Error {
public:
  using Error::Error;
};

/// An instance used a subscript out of range, divided by zero or failed a `check`.
class KernelFault : public Error {
public:
  using Error::Error;
};

/// No device, no memory, a feature that the device lacks, or a failed build.
class DeviceError : public Error {
public:
  using Error::Error;
};

/// A fault in Rill itself, never in the caller's program.
class InternalError : public Error {
public:
  explicit InternalError(const std::string& message)
      : Error("internal error, please report it: " + message) {}
};

} // namespace rill
