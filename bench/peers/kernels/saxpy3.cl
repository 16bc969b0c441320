KERNEL saxpy3(EXTENTS, float a, IN(float) x, IN(float) y, OUT(float) z) {
#ifdef __OPENCL_VERSION__
  EACH(i) vstore3(a * vload3(i, x) + vload3(i, y), i, z);
#else
  EACH(i) for (int k = 3 * i; k < 3 * i + 3; ++k) z[k] = a * x[k] + y[k];
#endif
}
