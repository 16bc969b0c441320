KERNEL half_axpy(EXTENTS, IN(half) x, IN(half) y, OUT(half) z) {
#ifdef __OPENCL_VERSION__
  EACH(i) vstore_half(2.0f * vload_half(i, x) + vload_half(i, y), i, z);
#else
  EACH(i) z[i] = 2.0f * x[i] + y[i];
#endif
}
