KERNEL nearest_centre(EXTENTS, IN(float) points, IN(float) centres, OUT(int) nearest, int count, int features) {
  EACH(i) {
    float least = 1e30f;
    int best = 0;
    for (int c = 0; c < count; ++c) {
      float distance = 0;
      for (int k = 0; k < features; ++k) {
        const float gap = points[i * features + k] - centres[c * features + k];
        distance += gap * gap;
      }
      if (distance < least) {
        least = distance;
        best = c;
      }
    }
    nearest[i] = best;
  }
}
