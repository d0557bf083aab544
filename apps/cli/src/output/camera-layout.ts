// Camera files have the names that real captures use, and can carry no mark. But only zb lays them out like this.

/** COLMAP's three files, and BOP's. */
const OWN_START = /^(# (CAMERA_ID |IMAGE_ID |No points\n$)|\{\n {2}"\d+": \{"cam_K":\[)/;

export function hasOwnLayout(bytes: Buffer): boolean {
  if (OWN_START.test(bytes.toString('latin1', 0, 64))) return true;
  try {
    return `${JSON.stringify(JSON.parse(String(bytes)), null, 2)}\n` === String(bytes);
  } catch {
    return false;
  }
}
