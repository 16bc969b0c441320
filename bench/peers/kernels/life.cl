KERNEL life(EXTENTS, IN(uchar) cells, OUT(uchar) next) {
  EACH_2D(y, x) {
    const int up = (y == 0 ? rows - 1 : y - 1) * cols, down = (y == rows - 1 ? 0 : y + 1) * cols, row = y * cols;
    const int left = x == 0 ? cols - 1 : x - 1, right = x == cols - 1 ? 0 : x + 1;
    const int around = cells[up + left] + cells[up + x] + cells[up + right] + cells[row + left] +
                       cells[row + right] + cells[down + left] + cells[down + x] + cells[down + right];
    next[row + x] = around == 3 || (around == 2 && cells[row + x] == 1) ? 1 : 0;
  }
}
