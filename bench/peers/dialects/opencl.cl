// The words of peers/kernels/ in OpenCL C. FITS is 1 if the groups cover the domain exactly.

#define KERNEL kernel void
#define HELPER static inline
#define UNIFORM
#define IN(type) global const type* restrict
#define OUT(type) global type* restrict
#define EXTENTS int planes, int rows, int cols, int begin, int end

#define EACH(i) const int i = get_global_id(0); if (FITS || i < cols)
#define EACH_2D(y, x) const int y = get_global_id(1), x = get_global_id(0); if (FITS || (y < rows && x < cols))
#define EACH_3D(z, y, x) const int z = get_global_id(2); EACH_2D(y, x)
