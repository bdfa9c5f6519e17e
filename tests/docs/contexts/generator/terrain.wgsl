struct Terrain { height: f32 }
