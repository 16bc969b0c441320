KERNEL nbody(EXTENTS, UNIFORM float softening, IN(float4) bodies, OUT(float) acceleration) {
  EACH(i) {
    const float x = bodies[i].x, y = bodies[i].y, z = bodies[i].z;
    float ax = 0, ay = 0, az = 0;
    for (UNIFORM int j = 0; j < cols; ++j) {
      UNIFORM const float4 other = bodies[j];
      const float dx = other.x - x, dy = other.y - y, dz = other.z - z;
      const float inverse = rsqrt(dx * dx + dy * dy + dz * dz + softening);
      const float pull = other.w * inverse * inverse * inverse;
      ax += dx * pull;
      ay += dy * pull;
      az += dz * pull;
    }
    acceleration[3 * i] = ax;
    acceleration[3 * i + 1] = ay;
    acceleration[3 * i + 2] = az;
  }
}
