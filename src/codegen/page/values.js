// The numbers in the shader's buffers. A scalar is {resource, offset, type}, all from Bindery's reflection.

const scalarTypes = {
  f32: { access: "Float32", least: -3.4028234663852886e38, most: 3.4028234663852886e38 },
  f16: { access: "Float16", least: -65504, most: 65504 },
  i32: { access: "Int32", least: -(2 ** 31), most: 2 ** 31 - 1, whole: true },
  u32: { access: "Uint32", least: 0, most: 2 ** 32 - 1, whole: true },
  bool: { least: 0, most: 1, whole: true },
};

function fit(type, number) {
  const { least, most, whole } = scalarTypes[type];
  return whole ? Math.trunc(clamp(number, least, most)) : clamp(number, least, most);
}

const decode = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));

class Values {
  constructor(scene) {
    // For each resource that has them: a uniform's bytes, or those that a storage buffer starts with.
    this.bytes = scene.resources.map(({ size, owner }) =>
      size && owner === undefined ? new Uint8Array(size) : null,
    );
    this.views = this.bytes.map((bytes) => bytes && new DataView(bytes.buffer));
    for (const { resource, offset, data } of scene.patches) this.bytes[resource].set(decode(data), offset);
    this.drivers = scene.drivers;
  }

  read({ resource, offset, type }) {
    return this.views[resource]["get" + scalarTypes[type].access](offset, true);
  }

  write({ resource, offset, type }, number) {
    this.views[resource]["set" + scalarTypes[type].access](offset, fit(type, number), true);
  }

  driverOf({ resource, offset }) {
    return this.drivers.find((driver) => driver.resource === resource && driver.offset === offset);
  }

  // What the user sets stops following the time.
  set(scalar, number) {
    const driver = this.driverOf(scalar);
    this.drivers = this.drivers.filter((other) => other !== driver);
    this.write(scalar, number);
  }

  // An expression that has no value at this time keeps its last.
  drive(feeds) {
    for (const driver of this.drivers) {
      try {
        this.write(
          driver,
          driver.feed ? feeds[driver.feed][driver.component] : Number(driver.value(feeds.time[0])),
        );
      } catch (error) {
        if (!(error instanceof RangeError)) throw error;
      }
    }
  }
}
