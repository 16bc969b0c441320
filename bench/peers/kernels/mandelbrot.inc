KERNEL mandelbrot(EXTENTS, UNIFORM float left, UNIFORM float top, UNIFORM float pitch, UNIFORM int limit,
                  OUT(int) steps) {
  EACH_2D(y, x) {
    const float c_real = left + pitch * x, c_imag = top + pitch * y;
    float real = 0, imag = 0;
    int step = 0;
    while (step < limit && real * real + imag * imag <= 4.0f) {
      const float next_real = real * real - imag * imag + c_real;
      imag = 2.0f * real * imag + c_imag;
      real = next_real;
      step += 1;
    }
    steps[y * cols + x] = step;
  }
}
