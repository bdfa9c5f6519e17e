// WGSL's scalar arithmetic, for expressions in t. Integers are BigInts. Every result passes through
// the function named for its type, and whatever has no value throws a RangeError.

function check(defined, value) {
  if (!defined) throw new RangeError("The expression has no value at this time");
  return value;
}

function roundToEven(x) {
  const up = Math.round(x);
  return up - x === 0.5 && up % 2 !== 0 ? up - 1 : up;
}

function roundToHalf(x) {
  const unit = 2 ** (Math.max(Math.floor(Math.log2(Math.abs(x))), -14) - 10);
  return Math.abs(x) < 65520 ? roundToEven(x / unit) * unit : Infinity;
}

const clamp = (x, low, high) => (x < low ? low : x > high ? high : x);
const finite = (x) => check(Number.isFinite(x), x);

// A real goes toward zero, and stops at the last f32 that the integer type holds.
const whole = (x, low, high) => BigInt(typeof x === "number" ? Math.trunc(clamp(x, low, high)) : x);

const bool = (x) => Boolean(x);
const i32 = (x) => BigInt.asIntN(32, whole(x, -(2 ** 31), 2 ** 31 - 128));
const u32 = (x) => BigInt.asUintN(32, whole(x, 0, 2 ** 32 - 256));
const f32 = (x) => finite(Math.fround(Number(x)));
const f16 = (x) => finite(roundToHalf(Number(x)));
const abstractInt = (x) => check(BigInt.asIntN(64, BigInt(x)) === BigInt(x), BigInt(x));
const abstractFloat = (x) => finite(Number(x));

const bitsOf = (x) => [...u32(x).toString(2).padStart(32, "0")];
const bitMask = (offset, count) => check(offset + count <= 32n, ((1n << count) - 1n) << offset);

function dotOfBytes(a, b, fit) {
  return [0n, 8n, 16n, 24n].reduce((sum, shift) => sum + fit(8, a >> shift) * fit(8, b >> shift), 0n);
}

const wgsl = {
  acos: Math.acos, acosh: Math.acosh, asin: Math.asin, asinh: Math.asinh, atan: Math.atan,
  atan2: Math.atan2, atanh: Math.atanh, ceil: Math.ceil, cos: Math.cos, cosh: Math.cosh, exp: Math.exp,
  floor: Math.floor, log: Math.log, log2: Math.log2, pow: Math.pow, sin: Math.sin, sinh: Math.sinh,
  sqrt: Math.sqrt, tan: Math.tan, tanh: Math.tanh, trunc: Math.trunc, length: Math.abs,
  round: roundToEven, quantizeToF16: f16, all: bool, any: bool,
  abs: (x) => (x < 0 ? -x : x),
  sign: (x) => (x > 0) - (x < 0),
  min: (a, b) => (a < b ? a : b),
  max: (a, b) => (a < b ? b : a),
  clamp: (x, low, high) => check(low <= high, clamp(x, low, high)),
  select: (no, yes, condition) => (condition ? yes : no),
  degrees: (x) => (x * 180) / Math.PI,
  radians: (x) => (x * Math.PI) / 180,
  distance: (a, b) => Math.abs(a - b),
  exp2: (x) => 2 ** x,
  fma: (a, b, c) => a * b + c,
  fract: (x) => x - Math.floor(x),
  inverseSqrt: (x) => 1 / Math.sqrt(x),
  ldexp: (x, power) => x && x * 2 ** Number(power),
  mix: (a, b, share) => a * (1 - share) + b * share,
  saturate: (x) => clamp(x, 0, 1),
  step: (edge, x) => edge <= x,
  smoothstep(low, high, x) {
    const share = check(low !== high, clamp((x - low) / (high - low), 0, 1));
    return share * share * (3 - 2 * share);
  },

  divide: (a, b, type) => check(type(a / b) === a / b, a / b),
  remainder: (a, b, type) => a - b * wgsl.divide(a, b, type),
  realRemainder: (a, b, type) => a - type(b * Math.trunc(type(a / b))),
  shiftRight: (a, b, type) => check(b < 32n || type === abstractInt, a >> b),
  shiftLeft: (a, b, type) => check((b < 32n || type === abstractInt) && type(a << b) === a << b, a << b),
  countOneBits: (x) => bitsOf(x).filter((bit) => bit === "1").length,
  countLeadingZeros: (x) => Math.clz32(Number(x)),
  countTrailingZeros: (x) => wgsl.countLeadingZeros(wgsl.reverseBits(x)),
  firstLeadingBit: (x) => BigInt(31 - wgsl.countLeadingZeros(x < 0 ? ~x : x)),
  firstTrailingBit: (x) => (x ? wgsl.countTrailingZeros(x) : -1n),
  reverseBits: (x) => BigInt("0b" + bitsOf(x).reverse().join("")),
  insertBits: (x, bits, offset, count) => x ^ ((x ^ (bits << offset)) & bitMask(offset, count)),
  extractBits(x, offset, count, type) {
    const field = (x & bitMask(offset, count)) >> offset;
    return type === i32 ? BigInt.asIntN(Number(count), field) : field;
  },
  dot4I8Packed: (a, b) => dotOfBytes(a, b, BigInt.asIntN),
  dot4U8Packed: (a, b) => dotOfBytes(a, b, BigInt.asUintN),
  bitcast(x, type) {
    const word = new DataView(new ArrayBuffer(4));
    if (typeof x === "number") word.setFloat32(0, x);
    else word.setUint32(0, Number(u32(x)));
    return type === f32 ? word.getFloat32(0) : BigInt(word.getUint32(0));
  },
};
