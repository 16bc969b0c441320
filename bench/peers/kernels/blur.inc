#ifdef __OPENCL_VERSION__
KERNEL blur(EXTENTS, IN(uchar4) image, OUT(uchar4) blurred) {
  EACH_2D(y, x) {
    float4 total = 0.0f;
    for (int dy = -3; dy <= 3; ++dy)
      for (int dx = -3; dx <= 3; ++dx)
        total += convert_float4(image[clamp(y + dy, 0, rows - 1) * cols + clamp(x + dx, 0, cols - 1)]);
    blurred[y * cols + x] = convert_uchar4(total * (1.0f / 49) + 0.5f);
  }
}
#elif defined(RILL_BENCH_SIMD)
// A C++ compiler cannot vectorise across pixels here, but it can across a pixel's channels.
KERNEL blur(EXTENTS, IN(uchar) image, OUT(uchar) blurred) {
  for (int y = begin; y < end; ++y)
    for (int x = 0; x < cols; ++x) {
      float total[4] = {};
      for (int dy = -3; dy <= 3; ++dy)
        for (int dx = -3; dx <= 3; ++dx) {
          const uchar* pixel = image + 4 * (clamp(y + dy, 0, rows - 1) * cols + clamp(x + dx, 0, cols - 1));
          for (int c = 0; c < 4; ++c) total[c] += pixel[c];
        }
      for (int c = 0; c < 4; ++c) blurred[4 * (y * cols + x) + c] = (uchar)(total[c] * (1.0f / 49) + 0.5f);
    }
}
#else
HELPER uint blur_channel(float total) { return (uint)(int)(total * (1.0f / 49) + 0.5f); }

// A pixel is one 32-bit access.
KERNEL blur(EXTENTS, IN(uint) image, OUT(uint) blurred) {
  EACH_2D(y, x) {
    float r = 0, g = 0, b = 0, a = 0;
    for (UNIFORM int dy = -3; dy <= 3; ++dy)
      for (UNIFORM int dx = -3; dx <= 3; ++dx) {
        const uint pixel = image[clamp(y + dy, 0, rows - 1) * cols + clamp(x + dx, 0, cols - 1)];
        r += (float)(int)(pixel & 255);
        g += (float)(int)(pixel >> 8 & 255);
        b += (float)(int)(pixel >> 16 & 255);
        a += (float)(int)(pixel >> 24);
      }
    blurred[y * cols + x] = blur_channel(r) | blur_channel(g) << 8 | blur_channel(b) << 16 | blur_channel(a) << 24;
  }
}
#endif
