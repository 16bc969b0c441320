KERNEL grey(EXTENTS, IN(uchar) colour, OUT(uchar) luma) {
  EACH_2D(y, x) {
    const int i = y * cols + x;
    luma[i] = (uchar)(int)(0.299f * (int)colour[3 * i] + 0.587f * (int)colour[3 * i + 1] +
                           0.114f * (int)colour[3 * i + 2] + 0.5f);
  }
}
