KERNEL matrix_product(EXTENTS, IN(float) a, IN(float) b, OUT(float) product, UNIFORM int depth) {
#ifdef RILL_BENCH_SIMD
  // A C++ compiler vectorises the three loops only in this order.
  for (int y = begin; y < end; ++y) {
    for (int x = 0; x < cols; ++x) product[y * cols + x] = 0;
    for (int k = 0; k < depth; ++k)
      for (int x = 0; x < cols; ++x) product[y * cols + x] += a[y * depth + k] * b[k * cols + x];
  }
#else
  EACH_2D(y, x) {
    float total = 0;
    for (UNIFORM int k = 0; k < depth; ++k) total += a[y * depth + k] * b[k * cols + x];
    product[y * cols + x] = total;
  }
#endif
}
