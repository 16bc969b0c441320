KERNEL rotate_image(EXTENTS, float cosine, float sine, IN(float) image, OUT(float) rotated) {
  EACH_2D(y, x) {
    const float u = cosine * x - sine * y, v = sine * x + cosine * y;
    const float left = floor(u), top = floor(v);
    const int x0 = clamp((int)left, 0, cols - 1), x1 = clamp((int)left + 1, 0, cols - 1);
    const int y0 = clamp((int)top, 0, rows - 1) * cols, y1 = clamp((int)top + 1, 0, rows - 1) * cols;
    const float upper = image[y0 + x0] + (image[y0 + x1] - image[y0 + x0]) * (u - left);
    const float lower = image[y1 + x0] + (image[y1 + x1] - image[y1 + x0]) * (u - left);
    rotated[y * cols + x] = upper + (lower - upper) * (v - top);
  }
}
