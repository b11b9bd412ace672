// A worker that fills the head's triangles itself, for browsers with no graphics card. Their WebGL, where they have
// any, takes ten times as long over triangles this small, and holds the page up meanwhile.

let triangles;
let screen = new Float32Array(0);
let nearness = new Float32Array(0);

onmessage = ({ data }) => {
  if (data.triangles) {
    ({ triangles } = data);
    return;
  }
  const { points, colours, matrix, background, width, height } = data;
  const picture = new ImageData(width, height);
  const pixels = new Uint32Array(picture.data.buffer).fill(packed(...background));
  if (nearness.length !== pixels.length) nearness = new Float32Array(pixels.length);
  project(points, matrix, width, height);
  fill(pixels, nearness.fill(0), colours, width, height);
  postMessage(data.withDepth ? { picture, screen, nearness } : picture, [picture.data.buffer]);
};

const packed = (red, green, blue) => 0xff000000 | (blue << 16) | (green << 8) | red;

// To x, y and 1 / distance, with the centres of pixels at whole numbers.
function project(points, m, width, height) {
  if (screen.length !== points.length) screen = new Float32Array(points.length);
  for (let i = 0; i < points.length; i += 3) {
    const x = points[i], y = points[i + 1], z = points[i + 2];
    const near = 1 / (m[3] * x + m[7] * y + m[11] * z + m[15]);
    screen[i] = (1 + (m[0] * x + m[4] * y + m[8] * z + m[12]) * near) * 0.5 * width - 0.5;
    screen[i + 1] = (1 - (m[1] * x + m[5] * y + m[9] * z + m[13]) * near) * 0.5 * height - 0.5;
    screen[i + 2] = near;
  }
}

function fill(pixels, nearest, colours, width, height) {
  const at = screen, corners = triangles;
  for (let i = 0; i < corners.length; i += 3) {
    const a = 3 * corners[i], b = 3 * corners[i + 1], c = 3 * corners[i + 2];
    const ax = at[a], ay = at[a + 1];
    const bx = at[b] - ax, by = at[b + 1] - ay, cx = at[c] - ax, cy = at[c + 1] - ay;
    const area = bx * cy - by * cx;
    if (area >= 0 || at[a + 2] <= 0 || at[b + 2] <= 0 || at[c + 2] <= 0) continue; // it faces away, or is behind us
    const left = Math.max(Math.ceil(ax + Math.min(0, bx, cx)), 0) | 0;
    const right = Math.min(Math.floor(ax + Math.max(0, bx, cx)), width - 1) | 0;
    const top = Math.max(Math.ceil(ay + Math.min(0, by, cy)), 0) | 0;
    const bottom = Math.min(Math.floor(ay + Math.max(0, by, cy)), height - 1) | 0;
    // u and v are the shares of the corners b and c in a pixel.
    const uByX = cy / area, uByY = -cx / area, vByX = -by / area, vByY = bx / area;
    for (let y = top; y <= bottom; y++) {
      let u = (left - ax) * uByX + (y - ay) * uByY, v = (left - ax) * vByX + (y - ay) * vByY;
      for (let pixel = y * width + left, last = y * width + right; pixel <= last; pixel++, u += uByX, v += vByX) {
        if (u < -1e-7 || v < -1e-7 || u + v > 1 + 1e-7) continue;
        const w = 1 - u - v;
        const near = w * at[a + 2] + u * at[b + 2] + v * at[c + 2];
        if (near <= nearest[pixel]) continue;
        nearest[pixel] = near;
        pixels[pixel] = packed(
          w * colours[a] + u * colours[b] + v * colours[c] + 0.5,
          w * colours[a + 1] + u * colours[b + 1] + v * colours[c + 1] + 0.5,
          w * colours[a + 2] + u * colours[b + 2] + v * colours[c + 2] + 0.5,
        );
      }
    }
  }
}
