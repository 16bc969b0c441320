KERNEL complex_product(EXTENTS, IN(float2) a, IN(float2) b, OUT(float2) c) {
  EACH(i) {
    const float2 u = a[i], v = b[i];
    float2 w;
    w.x = u.x * v.x - u.y * v.y + u.x;
    w.y = u.x * v.y + u.y * v.x - u.y;
    c[i] = w;
  }
}
