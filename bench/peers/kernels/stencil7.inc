// Steps between rows and planes are the same for a whole row. Those within it are tests, as in stencil5.
KERNEL stencil7(EXTENTS, IN(float) grid, OUT(float) next) {
  UNIFORM const int plane = rows * cols;
  EACH_3D(z, y, x) {
    const int i = z * plane + y * cols + x;
    const float centre = grid[i];
    const float around = grid[i - min(z, 1) * plane] + grid[i + min(planes - 1 - z, 1) * plane] +
                         grid[i - min(y, 1) * cols] + grid[i + min(rows - 1 - y, 1) * cols] +
                         (x > 0 ? grid[i - 1] : centre) + (x < cols - 1 ? grid[i + 1] : centre);
    next[i] = 0.4f * centre + 0.1f * around;
  }
}
