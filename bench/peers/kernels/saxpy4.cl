KERNEL saxpy4(EXTENTS, float a, IN(float4) x, IN(float4) y, OUT(float4) z) {
#ifdef __OPENCL_VERSION__
  EACH(i) z[i] = a * x[i] + y[i];
#else
  EACH(i) z[i] = {a * x[i].x + y[i].x, a * x[i].y + y[i].y, a * x[i].z + y[i].z, a * x[i].w + y[i].w};
#endif
}
