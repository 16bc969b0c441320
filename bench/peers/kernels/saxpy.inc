KERNEL saxpy(EXTENTS, UNIFORM float a, IN(float) x, IN(float) y, OUT(float) z) {
  EACH(i) z[i] = a * x[i] + y[i];
}
