struct Ray {
  float x, y, z, dx, dy, dz;
  uchar bounces;
};

struct Hit {
  float x, y, z, weight;
};

KERNEL advance_ray(EXTENTS, float t, IN(struct Ray) rays, OUT(struct Hit) hits) {
  EACH(i) {
    const struct Ray ray = rays[i];
    const struct Hit hit = {ray.x + t * ray.dx, ray.y + t * ray.dy, ray.z + t * ray.dz, 0.5f * ray.bounces};
    hits[i] = hit;
  }
}
