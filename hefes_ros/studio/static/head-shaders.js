// The GLSL of head-look.js. The lamps are those of avatar/shading.py, so that every display shows the same face.

// The shadow map holds heights towards the key light, in two bytes. The columns of `lamp` are its axes.
const SHADOW_SPACE = `
uniform float reach;
uniform mat3 lamp;
attribute vec3 kind; // tissue, moisture, and whether it casts a shadow
const float SHADOW_REACH = 0.22;
vec3 inShadowMap(vec3 point) { return 0.5 + 0.5 * ((point - vec3(0.0, -0.03, -0.05)) * lamp) / SHADOW_REACH; }
`;

export const caster = {
  vertexShader: `${SHADOW_SPACE}
varying vec2 height;
void main() {
  vec3 at = inShadowMap(reach * position);
  height = vec2(at.z, kind.z);
  gl_Position = vec4((2.0 * at - 1.0) * vec3(1.0, 1.0, -1.0), 1.0);
}`,
  fragmentShader: `
varying vec2 height;
void main() {
  if (height.y < 0.5) discard;
  gl_FragColor = vec4(floor(255.0 * height.x) / 255.0, fract(255.0 * height.x), 0.0, 1.0);
}`,
};

const VARYINGS = `
// At the edge of a sliver, all but a centroid is extrapolated far out, and sparkles. It spoils derivatives, though.
centroid varying vec4 vPaint;
centroid varying vec3 vPoint, vNormal, vLight; // sky, key light and moisture
varying vec4 vPlace; // on the chart or the eyeball, and then millimetres above the lower lid
flat varying int vTissue;
const int SKIN = 0, HAIR = 1, MOUTH = 2, EYE = 3, GLINT = 5;
`;

export const surface = {
  vertexShader: `${SHADOW_SPACE}${VARYINGS}
uniform sampler2D heights;
attribute vec4 paint;
attribute vec3 place, facing, exposure;
const int TAPS = 48;
const float LAMP_RADIUS = 0.3; // as a tangent
const float WIDEST = 0.06, NARROWEST = 0.012; // penumbrae, as shares of the map

vec2 onDisc(int tap, float crowding) {
  float around = 2.39996 * float(tap);
  return pow((float(tap) + 0.5) / float(TAPS), crowding) * vec2(cos(around), sin(around));
}

float heightOver(vec3 at, vec2 aside) {
  return dot(textureLod(heights, at.xy + aside, 0.0).rg, vec2(1.0, 1.0 / 255.0)) - at.z;
}

// The share of a broad lamp that a point sees. The higher what stands in the way, the wider its penumbra.
// That is wider than the skin's triangles, so once for each vertex is enough.
float lampSeen(vec3 point, vec3 normal) {
  vec3 at = inShadowMap(point + 0.0012 * normal), upward = normal * lamp;
  vec2 found = vec2(0.0, 0.5);
  for (int tap = 0; tap < TAPS; tap++) {
    vec2 aside = WIDEST * onDisc(tap, 1.0);
    float height = heightOver(at, aside);
    found += vec2(height, 1.0) * smoothstep(0.5, 1.5, height * LAMP_RADIUS / (length(aside) + 0.001));
  }
  float radius = clamp(LAMP_RADIUS * found.x / found.y, NARROWEST, WIDEST), seen = 0.0, whole = 0.8;
  for (int tap = 0; tap < TAPS; tap++) {
    vec2 aside = onDisc(tap, 0.5);
    float share = max(dot(vec3(LAMP_RADIUS * aside, 1.0), upward) + 0.3, 0.0);
    float least = radius * length(aside) / LAMP_RADIUS + 0.002;
    seen += share * (1.0 - smoothstep(0.0, 1.0, heightOver(at, radius * aside) / least));
    whole += share;
  }
  return seen / whole;
}

void main() {
  vPoint = reach * position;
  vNormal = 2.0 * facing - 1.0;
  vPaint = paint;
  vPlace = vec4(place, 8.0 * exposure.z - 4.0);
  vLight = vec3(exposure.xy, kind.y);
  vTissue = int(kind.x);
  if (vTissue == SKIN) {
    // The map cannot see into the lids' folds or the mouth; their baked shadows can.
    float open = 0.8 * smoothstep(0.25, 0.8, exposure.x);
    vLight.y = mix(exposure.y, (0.4 + 0.62 * exposure.x) * lampSeen(vPoint, normalize(vNormal)), open);
  }
  gl_Position = vTissue >= GLINT ? vec4(2.0, 2.0, 2.0, 1.0) : projectionMatrix * viewMatrix * vec4(vPoint, 1.0);
}`,
  fragmentShader: `${VARYINGS}
uniform highp sampler2DArray wrinkles;
uniform vec2 weights[MAPS];
uniform mat3 lamp, headTurn, eyeTurn;
const vec3 FILL = normalize(vec3(0.7, -0.05, 0.7)), RIM = normalize(vec3(0.8, 0.4, -0.35));
const vec3 CATCHLIGHT = normalize(vec3(-0.40, 0.30, 0.80)); // the lamp's lower edge, which the lid hides least
const vec3 BLEED = vec3(0.40, 0.14, 0.08); // how far past the terminator each colour travels under the skin

// The slope along the chart's axes, then the depth and the hollowness in millimetres.
vec4 wrinkle() {
  if (vPlace.z < 1.0 - 1e-3 || any(greaterThan(abs(vPlace.xy - 0.5), vec2(0.5)))) return vec4(0.0);
  float left = smoothstep(0.48, 0.52, vPlace.x);
  vec4 sum = vec4(0.0);
  for (int map = 0; map < MAPS; map++) {
    float weight = mix(weights[map].y, weights[map].x, left);
    if (weight == 0.0) continue;
    vec4 texel = 255.0 * textureLod(wrinkles, vec3(vPlace.xy, map), 0.0);
    sum += weight * (texel - vec4(128.0, 128.0, 0.0, 0.0)) / vec4(127.0, 127.0, 100.0, 200.0);
  }
  // Action units that share a furrow deepen it less and less.
  return sum / sqrt(1.0 + 0.22 * sum.z * sum.z);
}

float shine(vec3 normal, vec3 light, vec3 view, float tightness) {
  return exp(tightness * (dot(normal, normalize(light + view)) - 1.0));
}

// The mirror image of a round lamp, with an edge one pixel wide.
float mirrored(vec3 normal, float pixel, vec3 light, vec3 view, float radius) {
  return smoothstep(-pixel, pixel, radius - distance(normal, normalize(light + view))) * min(radius / pixel, 1.0);
}

void main() {
  vec3 view = normalize(cameraPosition - vPoint), key = lamp[2], smoothed = normalize(vNormal), normal = smoothed;
  float sky = vLight.x, seen = max(vLight.y, 0.0);
  vec3 onBall = normalize(vPlace.xyz), albedo = vPaint.rgb;
  float pixel = max(length(fwidth(onBall)), 0.01), lidPixel = max(fwidth(vPlace.w), 0.05);
  float coarseness = 176.0 * fwidth(vPlace.y);
  if (vTissue == SKIN) {
    // Furrows finer than a pixel would shimmer.
    vec4 fold = wrinkle() * mix(1.0, 0.5, smoothstep(0.8, 2.0, coarseness));
    vec3 across = normalize(cross(headTurn[1], normal) + 1e-5);
    normal = normalize(normal - fold.x * across - fold.y * cross(normal, across));
    albedo *= exp(-(fold.w + 0.12 * fold.z) * vec3(0.38, 0.52, 0.56)); // light that leaves a furrow has crossed more skin
  }
  float ambient = sky * (0.23 + 0.19 * max(dot(normal, FILL), 0.0)), rim = max(dot(normal, RIM), 0.0);
  vec3 light = vec3(ambient + 0.62 * seen * max(dot(normal, key) + 0.1, 0.0));
  if (vTissue == SKIN) {
    // Red travels furthest: it blurs the wrinkles, wraps round the form and seeps into the shadows.
    vec3 facing = mix(vec3(dot(normal, key)), vec3(dot(smoothed, key)), vec3(0.35, 0.1, 0.0));
    vec3 wrapped = 0.5 * (facing + sqrt(facing * facing + BLEED * BLEED)) + vec3(0.025, 0.06, 0.06);
    light = ambient + 0.65 * wrapped * pow(vec3(seen + 1e-4), vec3(0.8, 1.0, 1.04));
  }
  if (vTissue == SKIN || vTissue == MOUTH) light += vec3(0.19, 0.02, -0.08) * light.g * max(0.95 - light.g, 0.0);
  vec3 colour = albedo * (light + vec3(0.20, 0.24, 0.30) * sky * rim * rim);
  if (vTissue == SKIN) {
    colour += vPaint.a * seen * (0.75 * shine(normal, key, view, 24.0) + 0.3 * shine(normal, key, view, 110.0));
    colour += 0.35 * vLight.z * sky * shine(normal, key, view, 30.0);
  } else {
    colour += vPaint.a * seen * shine(normal, key, view, 26.0);
  }
  if (vTissue >= EYE) {
    // The cornea is a smaller ball than the eye, so its highlight all but stays with the lamp as the eye turns.
    vec3 wet = eyeTurn * normalize(onBall - vec3(0.0, 0.0, 0.33 * smoothstep(0.72, 0.90, onBall.z)));
    view = normalize(view * vec3(0.4, 0.1, 1.0)); // seen from above, the true highlight would hide under the lid
    float unshaded = smoothstep(0.25, 0.6, seen);
    colour += unshaded * (mirrored(wet, 0.7 * pixel, CATCHLIGHT, view, 0.1) + 0.03 * shine(wet, CATCHLIGHT, view, 90.0));
    colour += 0.4 * unshaded * mirrored(wet, 0.7 * pixel, normalize(vec3(0.5, -0.3, 0.8)), view, 0.04);
    float aboveLid = vPlace.w;
    if (aboveLid < -2.0) discard; // a hard squint can press the lid's skin into the ball
    // Tears gather along the lower lid.
    float width = max(0.16, 0.6 * lidPixel);
    float off = (aboveLid - 0.55) / width, along = (wet.x - normalize(key + view).x) / 0.4;
    colour += 0.5 * (0.16 / width) * exp(-off * off) * (0.25 + exp(-along * along));
  }
  gl_FragColor = vec4(pow(clamp(colour, 0.0, 1.0), vec3(1.0 / 2.2)), 1.0);
}`,
};
