// The edges are tests, which become masked loads. Clamped subscripts would become gathers.
KERNEL stencil5(EXTENTS, IN(float) grid, OUT(float) next) {
  EACH_2D(y, x) {
    const int i = y * cols + x;
    const float centre = grid[i];
    next[i] = 0.2f * (centre + (y > 0 ? grid[i - cols] : centre) + (y < rows - 1 ? grid[i + cols] : centre) +
                      (x > 0 ? grid[i - 1] : centre) + (x < cols - 1 ? grid[i + 1] : centre));
  }
}
