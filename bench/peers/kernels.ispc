// The words of peers/kernels/ in ISPC. A call runs the slice [begin, end) of the outermost dimension.

#define KERNEL export void
#define HELPER static inline
#define UNIFORM uniform
#define IN(type) const uniform type* uniform
#define OUT(type) uniform type* uniform
#define EXTENTS uniform int planes, uniform int rows, uniform int cols, uniform int begin, uniform int end

#define EACH(i) foreach (i = begin ... end)
#define EACH_2D(y, x) for (uniform int y = begin; y < end; ++y) foreach (x = 0 ... cols)
#define EACH_3D(z, y, x) \
  for (uniform int z = begin; z < end; ++z) for (uniform int y = 0; y < rows; ++y) foreach (x = 0 ... cols)

#define uchar unsigned int8
#define uint unsigned int32
#define fabs abs

struct float4 {
  float x, y, z, w;
};

#include "portable_kernels.inc"
