KERNEL scale_transposed(EXTENTS, IN(float) image, OUT(float) scaled) {
  EACH_2D(y, x) scaled[y * cols + x] = 2.0f * image[x * rows + y];
}
