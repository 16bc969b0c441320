HELPER float padded(IN(float) image, int rows, int cols, int y, int x) {
  return y >= 0 && y < rows && x >= 0 && x < cols ? image[y * cols + x] : 0.0f;
}

KERNEL edge_zero(EXTENTS, IN(float) image, OUT(float) slope) {
  EACH_2D(y, x)
  slope[y * cols + x] = padded(image, rows, cols, y + 1, x + 2) - padded(image, rows, cols, y - 1, x - 2);
}
