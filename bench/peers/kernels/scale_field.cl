KERNEL scale_field(EXTENTS, IN(float) points, OUT(float) scaled) {
  EACH_2D(y, x) scaled[y * cols + x] = 2.0f * points[4 * (y * cols + x) + 1];
}
