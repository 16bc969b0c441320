KERNEL sgemv(EXTENTS, UNIFORM float alpha, IN(float) matrix, IN(float) x, UNIFORM float beta, OUT(float) y,
             UNIFORM int width) {
#ifdef ISPC
  // In ISPC the plain form spreads a row over the lanes, and so needs no gather.
  for (uniform int i = begin; i < end; ++i) {
    float total = 0;
    foreach (j = 0 ... width) total += matrix[i * width + j] * x[j];
    y[i] = alpha * reduce_add(total) + beta * y[i];
  }
#else
  EACH(i) {
    float total = 0;
    for (int j = 0; j < width; ++j) total += matrix[i * width + j] * x[j];
    y[i] = alpha * total + beta * y[i];
  }
#endif
}
