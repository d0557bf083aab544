const ADLER_MODULUS: u64 = 65521;
/** The sums of so many bytes fit in 32 bits. */
const ADLER_SPAN: usize = 2048;

function total(lanes: v128): u64 {
  return u64(
    i32x4.extract_lane(lanes, 0) +
      i32x4.extract_lane(lanes, 1) +
      i32x4.extract_lane(lanes, 2) +
      i32x4.extract_lane(lanes, 3),
  );
}

/** Goes on from `checksum`. The bytes after the last must be 0, up to a multiple of 16. */
export function adler32(checksum: u32, start: usize, length: usize): u32 {
  let sum = u64(checksum & 0xffff);
  let sumOfSums = u64(checksum >> 16);
  for (let done: usize = 0; done < length; done += ADLER_SPAN) {
    const span = min(length - done, ADLER_SPAN);
    let plain = i32x4.splat(0);
    let byPlace = plain;
    for (let at: usize = 0; at < span; at += 16) {
      const bytes = v128.load(start + done + at);
      if (!v128.any_true(bytes)) continue;
      const places = i16x8.add(i16x8.splat(i16(at)), i16x8(0, 1, 2, 3, 4, 5, 6, 7));
      const low = i32x4.dot_i16x8_s(i16x8.extend_low_i8x16_u(bytes), places);
      const high = i32x4.dot_i16x8_s(i16x8.extend_high_i8x16_u(bytes), i16x8.add(places, i16x8.splat(8)));
      byPlace = i32x4.add(byPlace, i32x4.add(low, high));
      plain = i32x4.add(plain, i32x4.extadd_pairwise_i16x8_u(i16x8.extadd_pairwise_i8x16_u(bytes)));
    }
    sum += total(plain);
    sumOfSums = (sumOfSums + u64(span) * sum - total(byPlace)) % ADLER_MODULUS;
    sum %= ADLER_MODULUS;
  }
  return u32((sumOfSums << 16) | sum);
}

const POLYNOMIAL: u32 = 0xedb88320;
/** For a byte that is followed by 0 to 7 others: Kounavis and Berry's slicing by 8. */
const TABLES = memory.data(8 * 256 * 4, 4);

function lookUp(followers: u32, byte: u32): u32 {
  return load<u32>(TABLES + 4 * (256 * followers + (byte & 255)));
}

function fillTables(): void {
  for (let entry: u32 = 0; entry < 8 * 256; entry++) {
    let crc = entry < 256 ? entry : load<u32>(TABLES + 4 * (entry - 256));
    for (let bit = 0; bit < 8; bit++) crc = (crc >> 1) ^ (crc & 1 ? POLYNOMIAL : 0);
    store<u32>(TABLES + 4 * entry, crc);
  }
}

/** Goes on from `checksum`, which starts at 0. */
export function crc32(checksum: u32, at: usize, length: usize): u32 {
  if (lookUp(0, 1) === 0) fillTables();
  let crc = ~checksum;
  const end = at + length;
  for (; at + 8 <= end; at += 8) {
    const low = load<u32>(at) ^ crc;
    const high = load<u32>(at, 4);
    crc = lookUp(3, high) ^ lookUp(2, high >> 8) ^ lookUp(1, high >> 16) ^ lookUp(0, high >> 24);
    crc ^= lookUp(7, low) ^ lookUp(6, low >> 8) ^ lookUp(5, low >> 16) ^ lookUp(4, low >> 24);
  }
  for (; at < end; at++) crc = lookUp(0, crc ^ load<u8>(at)) ^ (crc >> 8);
  return ~crc;
}
