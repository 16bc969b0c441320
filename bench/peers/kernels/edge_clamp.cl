HELPER float clamped(IN(float) image, int rows, int cols, int y, int x) {
  return image[clamp(y, 0, rows - 1) * cols + clamp(x, 0, cols - 1)];
}

KERNEL edge_clamp(EXTENTS, IN(float) image, OUT(float) slope) {
  EACH_2D(y, x)
  slope[y * cols + x] = clamped(image, rows, cols, y + 1, x + 2) - clamped(image, rows, cols, y - 1, x - 2);
}
