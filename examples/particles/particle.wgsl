const COUNT = 65536u;
const LIFE = 360u; // In steps.

struct Particle {
    position: vec3f,
    age: f32, // From 0 to 1.
    velocity: vec3f,
}
