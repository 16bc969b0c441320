#pragma once

// Non-template code is declared in a .hpp and defined in the .ipp beside it. The header includes the .ipp
// unless RILL_SEPARATE_COMPILATION is defined, in which case rill::compiled holds the definitions.
#ifdef RILL_SEPARATE_COMPILATION
#define RILL_DECL
#else
#define RILL_DECL inline
#endif
