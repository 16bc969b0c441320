KERNEL math_chain(EXTENTS, IN(float) x, OUT(float) y) {
  EACH(i) y[i] = sin(sqrt(log(exp(x[i]) + 1.0f)));
}
