KERNEL centre_group(EXTENTS, IN(float) x, OUT(float) y) {
#ifdef __OPENCL_VERSION__
  local float partial[256];
  const int i = get_global_id(0), lane = get_local_id(0);
  partial[lane] = x[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int half_width = 128; half_width > 0; half_width /= 2) {
    if (lane < half_width) partial[lane] += partial[lane + half_width];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  y[i] = x[i] - partial[0] / 256;
#else
  for (int first = begin; first < end; first += 256) {
    double total = 0;
    for (int i = first; i < first + 256; ++i) total += x[i];
    for (int i = first; i < first + 256; ++i) y[i] = x[i] - (float)(total / 256);
  }
#endif
}
