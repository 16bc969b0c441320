struct Sphere {
  float x, y, z, radius, red, green, blue;
};

// The distance along a ray to a sphere whose centre is at (x, y, z) from its origin; negative if it misses.
HELPER float sphere_distance(float x, float y, float z, float radius, float dx, float dy, float dz) {
  const float along = x * dx + y * dy + z * dz;
  const float inside = radius * radius - (x * x + y * y + z * z) + along * along;
  return inside > 0.0f ? along - sqrt(inside) : -1.0f;
}

HELPER uint ray_channel(float value) { return (uint)(int)(value * 255.0f + 0.5f); }

KERNEL ray_tracer(EXTENTS, IN(struct Sphere) spheres, OUT(uint) image, UNIFORM int count) {
  UNIFORM const float light_x = -0.48f, light_y = 0.64f, light_z = -0.6f;
  EACH_2D(y, x) {
    const float u = (x - 0.5f * cols) / rows, v = (0.5f * rows - y) / rows;
    const float dz = rsqrt(u * u + v * v + 1.0f);
    const float dx = u * dz, dy = v * dz;

    float nearest = 1e30f;
    int hit = -1;
    for (UNIFORM int k = 0; k < count; ++k) {
      const float t = sphere_distance(spheres[k].x, spheres[k].y, spheres[k].z, spheres[k].radius, dx, dy, dz);
      if (t > 0.0f && t < nearest) {
        nearest = t;
        hit = k;
      }
    }

    float red = 0.6f, green = 0.8f, blue = 1.0f;
    if (hit >= 0) {
      const float px = dx * nearest, py = dy * nearest, pz = dz * nearest;
      const float facing = (px - spheres[hit].x) * light_x + (py - spheres[hit].y) * light_y +
                           (pz - spheres[hit].z) * light_z;
      float lit = max(facing / spheres[hit].radius, 0.0f);
      for (UNIFORM int k = 0; k < count; ++k) {
        const float t = sphere_distance(spheres[k].x - px, spheres[k].y - py, spheres[k].z - pz,
                                        spheres[k].radius, light_x, light_y, light_z);
        if (k != hit && t > 0.0f) lit = 0.0f;
      }
      const float shade = 0.2f + 0.8f * lit;
      red = spheres[hit].red * shade;
      green = spheres[hit].green * shade;
      blue = spheres[hit].blue * shade;
    }
    image[y * cols + x] = ray_channel(red) | ray_channel(green) << 8 | ray_channel(blue) << 16 | ray_channel(1.0f) << 24;
  }
}
